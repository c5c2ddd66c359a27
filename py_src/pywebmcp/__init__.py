"""One script tag makes a web page an MCP server, with Python behind it."""
