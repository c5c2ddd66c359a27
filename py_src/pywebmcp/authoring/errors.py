"""The exceptions that an author raises on purpose, whose messages are meant for the agent."""


class ToolError(Exception):
    """The call cannot be done. The agent reads the message, so say what it could do instead."""


class ResourceError(Exception):
    """The resource cannot be read. The agent reads the message."""


class ResourceNotFoundError(ResourceError):
    """The URI matches the template, but nothing is there."""
