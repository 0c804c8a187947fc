"""A git-native code knowledge graph."""
