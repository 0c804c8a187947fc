"""`prs`: open pull requests or local branches, each compared with its base."""
