"""Searches for good values of skitter.toml keys with Optuna."""


class TuneError(Exception):
    """A failure while running."""

    status = 1


class BadInputError(TuneError):
    """The user's arguments or files are at fault."""

    status = 2
