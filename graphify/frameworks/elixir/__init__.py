"""Frameworks of Elixir."""
