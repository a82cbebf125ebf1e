"""The one error that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message is a plain sentence that names the cause and the fix."""
