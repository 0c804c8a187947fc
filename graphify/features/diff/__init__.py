"""What changed between two graphs, and what that puts at risk.

`comparison.compare` reads the files that differ and follows edges from there, so its cost follows
the change.
"""
