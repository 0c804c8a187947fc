"""What changed between two graphs, and what that puts at risk. `compare` gives plain values.

It reads the files that differ and follows edges from there, so its cost follows the change.
"""

from graphify.analysis.diff.comparison import Diff, compare

__all__ = ["Diff", "compare"]
