"""Functions, methods and classes that nothing reaches. Whatever is in doubt counts as used."""
