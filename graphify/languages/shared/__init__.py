"""What several languages are written with. No other package imports it.

reading a tree    trees, walker
reading by hand   outline, blocks, tokens
reading data      manifests, located
linking           globals, homes, sourcing, standard
both sides        jvm
"""
