"""SQL: schemas, migrations and queries, in files of their own or in the strings of other code."""
