"""One MCP session: messages in, messages out. No I/O."""
