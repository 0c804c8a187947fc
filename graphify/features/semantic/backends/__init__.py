"""Calling a model that the user has named. docs/models.md says what is sent, and when.

Only `extract`, `update`, `label` and `cluster-only` lead here, and an SDK loads on first use.
"""
