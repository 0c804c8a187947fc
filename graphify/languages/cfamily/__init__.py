"""C and C++, which share headers, linkage and most of their syntax."""
