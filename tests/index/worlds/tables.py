"""A table that a script, a migration or a model may define, and the code that uses it."""

PATHS = ["schema.sql", "v/a.py", "v/b.py", "v/c.py", "base.py", "models.py", "use.py"]


def parts(path, rng):
    table, column = rng.choice("tu"), rng.choice("xy")
    if path == "schema.sql":
        return [f"CREATE TABLE {table} ({column} int);"]
    if path.startswith("v/"):
        changes = [
            f"op.create_table('{table}', sa.Column('{column}'))",
            f"op.add_column('{table}', sa.Column('{column}'))",
            f"op.drop_column('{table}', '{column}')",
            f"op.rename_table('{table}', '{rng.choice('tu')}')",
            f"op.drop_table('{table}')",
        ]
        return [
            "from alembic import op\nimport sqlalchemy as sa",
            f"revision = '{path[2]}'\ndown_revision = '{rng.choice('abcz')}'",
            *rng.sample(changes, 2),
        ]
    if path == "use.py":
        return [f"def f(db): db.run('SELECT {column} FROM {table}')"]
    field = f"    {column} = sa.Column(sa.ForeignKey('t.x'))"
    if path == "base.py":
        return [f"import sqlalchemy as sa\nclass Base:\n{field}"]
    model = f"class M(Base):\n    __tablename__ = '{table}'\n{field}"
    return ["import sqlalchemy as sa\nfrom base import Base", model]
