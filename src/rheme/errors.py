"""The errors that a user can act on. Each message says what was given and what to do."""


class RhemeError(Exception):
    """The base of rheme's own errors."""


class InputError(RhemeError, ValueError):
    """A text, file or model that cannot be used. The command exits with 1."""


class UsageError(RhemeError, ValueError):
    """A wrong call. The command exits with 2."""
