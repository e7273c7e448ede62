"""What the structs of query parameters share."""

# In an `Annotated`, marks text that is a list with commas. Such a parameter may be repeated instead.
COMMA_LIST = object()
