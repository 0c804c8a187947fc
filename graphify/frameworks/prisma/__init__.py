"""Prisma's frameworks."""
