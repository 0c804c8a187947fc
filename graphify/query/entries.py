"""Where an application is entered from outside, and where it calls out to a service."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from graphify.languages.values import AS_VALUE
from graphify.link.memo import TooComplex
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.graph import STRONG, Edge, FileGraph, Node
from graphify.query.graph import Graph
from graphify.query.network import Network
from graphify.query.program import StoredProgram
from graphify.query.testing import decorator_name
from graphify.store import GraphStore

ROUTE, JOB, COMMAND = "route", "job", "command"
#: The context of a call of a service's client.
SERVICE = "service"

#: The contexts of the `indirect_call` from where a job is enqueued, or an event sent.
_QUEUES = frozenset({"celery", "activejob", "sidekiq", "laravel", "signal", "message"})
_DECORATORS = {
    **dict.fromkeys(("shared_task", "task", "periodic_task", "actor", "job", "receiver"), JOB),
    **dict.fromkeys(("Scheduled", "Cron", "Interval", "Process", "OnEvent"), JOB),
    **dict.fromkeys(("EventListener", "KafkaListener", "RabbitListener", "JmsListener"), JOB),
    "command": COMMAND,
}
#: Matched against the id of a function or a method.
_CONVENTIONS = {
    JOB: re.compile(r"(?i)(^|/)(jobs|workers|listeners)/.*\.(perform|handle)$"),
    COMMAND: re.compile(r"(?i)(^|/)commands?/.*(\.handle|\wCommand\.execute)$|::(\w+\.)?main$"),
}
#: Matched against a package's name: clients of HTTP, mail, queues, stores and hosted services.
_CLIENTS = re.compile(
    r"""(?ix) /(requests|httpx|aiohttp|urllib3|axios|got|ky|node-fetch|undici|superagent|faraday
        |httparty|reqwest|emails|smtplib|nodemailer|net/smtp|lettre|ldap3?|pika|amqplib)$
    | (?<![a-z])(guzzle\w*|okhttp3?|retrofit2?|resty|(io)?redis|jedis|py(mongo|memcache)|mongodb
        |mongoose|kafka(js)?|rabbitmq|elasticsearch|opensearch\w*|meilisearch|boto3|aws-sdk\w*|minio
        |firebase|stripe|twilio|sendgrid|mailgun|flask[_-]mail|slack\w*|openai|anthropic)(?![a-z])
    """
)


def entry_points(graph: Graph, network: Network) -> dict[str, str]:
    """Return id -> `route`, `job` or `command`. A bare graph.json knows no decorators."""
    found = {id: kind for id, node in network.nodes.items() if (kind := _by_name(node))}
    for edge in network.edges:
        if edge.relation == "indirect_call" and edge.context in _QUEUES:
            found[edge.target] = JOB
    if isinstance(graph, GraphStore):
        program = StoredProgram(graph)
        for file in network.files:
            found.update(_decorated(program, file))
    return found


def _by_name(node: Node) -> str:
    if node.kind not in kinds.FUNCTIONS:
        return ROUTE if node.kind == ROUTE else ""
    return next((kind for kind, pattern in _CONVENTIONS.items() if pattern.search(node.id)), "")


def _decorated(program: StoredProgram, file: FileGraph) -> Iterator[tuple[str, str]]:
    # A framework's decorator is from outside, and so among the names that gave no edge.
    if any(use.name in _DECORATORS for use in file.unresolved):
        for row in program.interface(file.path).values():
            for each in row:
                names = map(decorator_name, each.decorators if each.node else ())
                for kind in filter(None, map(_DECORATORS.get, names)):
                    yield ids.node_id(file.path, each.node), kind


def service_calls(graph: Graph, network: Network) -> list[tuple[str, Edge]]:
    """Return an edge from each caller of a known client to its package, after the file's path."""
    clients = {id for id, path in network.paths.items() if not path and _CLIENTS.search(id)}
    if not clients or not isinstance(graph, GraphStore):
        return []
    program = StoredProgram(graph)
    lines: dict[tuple[str, str, str], set[int]] = {}
    for file in network.files:
        if file.path in network.tests or not any(edge.target in clients for edge in file.edges):
            continue
        # The facts do not know that a route owns the code of its handler.
        owners = {line: use.source for use in file.unresolved for line in use.lines}
        for site in program.sites(file.path):
            if site.is_call and (client := _package(program, file.path, site.named)) in clients:
                for line in filter(owners.__contains__, site.lines):
                    lines.setdefault((file.path, owners[line], client), set()).add(line)
    return [
        (path, Edge(source, client, "calls", STRONG, SERVICE, tuple(sorted(found))))
        for (path, source, client), found in sorted(lines.items())
    ]


def _package(program: StoredProgram, path: str, callee: Expr) -> str:
    """Return the id of the outside package at which a chain of members and calls starts."""
    program.begin_reference()
    with suppress(TooComplex):
        while callee:
            for value in program.evaluate(path, callee, AS_VALUE):
                symbol = value.symbol
                return ids.external_id(symbol.path) if symbol.kind == "external" else ""
            callee = callee[1] if callee[0] in (ex.MEMBER, ex.CALL, ex.INSTANCE) else None
    return ""
