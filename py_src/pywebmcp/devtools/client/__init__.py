"""The MCP client that the bridge and the pytest fixture put in a page, and how they follow navigations."""
