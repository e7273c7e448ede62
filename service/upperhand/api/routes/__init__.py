"""Thin handlers, one module a resource."""
