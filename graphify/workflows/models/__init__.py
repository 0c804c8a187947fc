"""Jobs in which a model takes part.

`consent` and `semantic` call none. The others do, and import-linter says who may import them.
"""
