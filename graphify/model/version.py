"""The three numbers that describe this release."""

VERSION = "0.1.0"

#: The layout of shards, graph.json and the stamp. A change needs a migration.
FORMAT = 2

#: Raised whenever the same tree would give a different graph, so that an older tool in a team
#: refuses to write instead of undoing a newer one's work.
REVISION = 2
