"""The server's side of MCP: takes messages and gives messages, with no I/O."""
