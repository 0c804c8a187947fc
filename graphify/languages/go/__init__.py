"""Go: packages, modules and workspaces, embedding and generics."""
