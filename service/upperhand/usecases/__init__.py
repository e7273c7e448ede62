"""What a caller can have done, whatever carries the request. Nothing here knows of HTTP."""
