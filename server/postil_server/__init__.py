"""The three front doors on the core: the language server, the command line and MCP."""
