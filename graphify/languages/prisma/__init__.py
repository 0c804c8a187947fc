"""Prisma's schema files."""
