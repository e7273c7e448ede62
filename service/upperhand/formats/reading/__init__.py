"""Bytes into structs and rows."""
