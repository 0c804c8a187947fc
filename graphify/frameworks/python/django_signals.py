"""Django's signals: sending one, or saving or deleting a model, leads to the receivers."""

from __future__ import annotations

from graphify.frameworks.arguments import Argument, node_of
from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.model.graph import STRONG

#: A signal's id, or "save" or "delete" and a model's id -> the receivers.
_RECEIVERS = "django receivers"
_MODEL_SIGNALS = ("pre_save", "post_save", "pre_delete", "post_delete")
_SENDERS = (
    "Signal().{send,send_robust,asend,asend_robust}",
    "*().{save,asave,delete,adelete}",
    "*.objects.{create,acreate,get_or_create,update_or_create}",
)


def link(file: File) -> None:
    for use in file.decorators("receiver") if file.hints_at("django_signals") else ():
        if use.origin.package == "pypi/django" and use.definition:
            for signal in use.select("0 | signal"):
                _connect(file, use, signal, use.definition.id)
    for use in file.calls("connect"):
        if use.origin.package == "pypi/django":
            for function in (s for each in use.select("0 | receiver") for s in each.symbols()):
                _connect(file, use, _receiver(use), node_of(function))
    for use in file.calls(*_SENDERS):
        if "send" in use.name:
            keys = [*map(node_of, _receiver(use).symbols())]
        else:
            event = "delete" if "delete" in use.name else "save"
            keys = [f"{event} {use.subject.id}"] if use.subject else []
        for (receiver,) in (row for key in keys for row in file.rows(_RECEIVERS, key)):
            file.link(file.source(use), "indirect_call", receiver, use.line, "signal", STRONG)


def _receiver(use: Use) -> Argument:
    return Argument(use.linker, use.scope, use.call[1][1] if use.call else None)


def _connect(file: File, use: Use, signal: Argument, receiver: str) -> None:
    for symbol in signal.symbols():
        file.publish(_RECEIVERS, node_of(symbol), receiver)
    for origin in file.tracer.trace(signal.scope, signal.expression):
        senders = use.select("sender") if origin.name in _MODEL_SIGNALS else []
        for model in (symbol for each in senders for symbol in each.symbols()):
            file.publish(_RECEIVERS, f"{origin.name.partition('_')[2]} {model.id}", receiver)
