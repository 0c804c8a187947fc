"""MediatR, which calls the handler of a request's or a notification's type."""

from __future__ import annotations

from graphify.frameworks import injection
from graphify.frameworks.controllers import is_concrete, members
from graphify.frameworks.file import File

_HANDLERS = "mediatr handlers"
_INTERFACES = ("IRequestHandler", "INotificationHandler", "IStreamRequestHandler")


def link(file: File) -> None:
    if any(definition.name == "Handle" for definition in file.facts.definitions):
        _listen(file)
    for use in file.calls("{IMediator,ISender,IPublisher,Mediator}().{Send,Publish,CreateStream}"):
        for message in use.positional[:1]:
            injection.deliver(file, _HANDLERS, use, message)


def _listen(file: File) -> None:
    for type, found in members(file):
        is_handler = any(origin.name in _INTERFACES for origin in file.tracer.of_class(type))
        for _, method in found if is_handler and is_concrete(type) else ():
            for each in method.declarations if method.name == "Handle" else ():
                for message in each.parameters[:1]:
                    injection.listen(file, _HANDLERS, message.type, method.id)
