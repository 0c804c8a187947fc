"""`prisma.user.findMany()` uses the model `User` of a Prisma schema."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.links import look_up
from graphify.model import expressions as ex
from graphify.model import ids
from graphify.model.graph import STRONG, WEAK

_QUERIES = {
    *("findMany", "findUnique", "findUniqueOrThrow", "findFirst", "findFirstOrThrow", "count"),
    *("create", "createMany", "createManyAndReturn", "update", "updateMany", "updateManyAndReturn"),
    *("upsert", "delete", "deleteMany", "aggregate", "groupBy"),
}
#: A client is often generated into an ignored folder, kept in a global, or given to a callback.
_CLIENTS = ("prisma", "prismaClient", "prismaService", "tx")


def link(file: File) -> None:
    for reference in file.facts.references:
        call = reference.target
        query = call[1] if call and call[0] == ex.CALL else None
        delegate = query[1] if query and query[0] == ex.MEMBER and query[2] in _QUERIES else None
        if not delegate or delegate[0] != ex.MEMBER or not isinstance(reference.source, str):
            continue
        file.linker.begin_reference()
        models = look_up(file.linker, file.path, "prisma models", delegate[2])
        origins = file.tracer.trace(file.path, delegate[1]) if models else ()
        is_client = any(".PrismaClient" in origin.path() for origin in origins)
        for model in models if is_client or ex.last_name(delegate[1]) in _CLIENTS else ():
            for line in reference.lines:
                owner = ids.node_id(file.path, reference.source)
                source = file.added.adopted.get((owner, line), owner)
                file.link(
                    source, "references", model, line, "prisma", STRONG if is_client else WEAK
                )
