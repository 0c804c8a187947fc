"""C, C++, Objective-C and CUDA, which share headers, linkage and most of their syntax."""
