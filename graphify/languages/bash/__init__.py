"""Bash and the other Bourne shells."""
