"""Working memory: the results that people and agents saved, and the lessons that they add up to."""
