"""The rules, as steps over `records`. The kernel compiles them, so they keep to a part of Python.

They use integers, flags, records and lists of those. They make no object, call no step that calls them back,
and give every argument by position. What stands under `if fight.table` is for live play, and is not compiled.
"""
