"""Files and text in and out. Pure."""
