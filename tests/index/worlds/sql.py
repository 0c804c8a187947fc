"""Migrations that make, alter, rename and drop the same few tables, and queries of them."""

PATHS = ["m/1.sql", "m/2.sql", "m/3.sql", "m/3.down.sql", "schema.sql", "q/a.sql", "tests/t.sql"]


def parts(path, rng):
    def statement():
        table, other = rng.sample("tuv", 2)
        column, second = rng.sample("abc", 2)
        return rng.choice(
            [
                f"CREATE TABLE {table} ({column} int REFERENCES {other} ({second}));",
                f"CREATE TABLE {table} (LIKE {other});",
                f"ALTER TABLE {table} ADD {column} int;",
                f"ALTER TABLE {table} DROP {column};",
                f"ALTER TABLE {table} RENAME {column} TO {second};",
                f"ALTER TABLE {table} RENAME TO {other};",
                f"DROP TABLE {table};",
                f"INSERT INTO {table} ({column}) VALUES (1);",
                f"CREATE FUNCTION f() AS $$ SELECT {column}, f() FROM {table}, {other} $$;",
            ]
        )

    return [statement() for _ in range(4)]
