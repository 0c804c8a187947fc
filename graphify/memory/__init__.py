"""Working memory: the results that people and agents saved, and the lessons that they add up to.

It opens no files, and may not import `render`, `workflows` or anything above them.
"""
