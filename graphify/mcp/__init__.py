"""The MCP server. Its answers are those of the command line, fitted to a token budget."""
