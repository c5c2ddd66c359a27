"""The error that the command line reports without a traceback."""


class BuildError(Exception):
    """The bundle cannot be built or served. The message names the thing, the cause and the fix."""
