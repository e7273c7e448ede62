"""The one kind of warning that the package gives."""


class SetupWarning(UserWarning):
    """Something is legal, but probably not what was meant. A result's `warnings` hold the same texts."""
