"""Routes that several kinds of thing have alike, each written once."""
