"""Calls on values that have no written type, found by following those values back.

One new call can change what a distant function is passed, so these edges are in no shard. They are
worked out when a question needs them, for the method's name alone.

    graph    a stored graph with these edges added
    edges    the calls of a name that flow explains
    values   what an expression holds: through arguments, fields, containers and results
    shapes   where flow ends, the class that the members used on a value single out
    sites    the references of files, indexed for the other two
"""
