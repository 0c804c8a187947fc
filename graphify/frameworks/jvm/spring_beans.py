"""The beans that Spring injects for an interface, and the listeners that it calls for an event."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.frameworks import injection
from graphify.frameworks.controllers import is_concrete, lineage, members
from graphify.frameworks.file import File
from graphify.frameworks.jvm.names import annotations_of, module_of
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.roles import is_test

#: A type's id -> the class or factory, and the name, of each bean of it, and "primary" or "".
_BEANS, _LISTENERS = "spring beans", "spring listeners"
_PACKAGES = ("org.springframework.", "jakarta.inject", "javax.inject")
_COMPONENTS = (
    "Component",
    "Service",
    "Repository",
    "Controller",
    "RestController",
    "Configuration",
)
_LISTENING = ("EventListener", "TransactionalEventListener", "ApplicationModuleListener")
_PUBLISHERS = "{ApplicationEventPublisher,ApplicationContext,ConfigurableApplicationContext}()"


def link(file: File) -> None:
    if not file.hints_at("spring_beans"):
        return
    for type, found in members(file):
        marks = annotations_of(file, type, *_PACKAGES)
        component = next((marks[name] for name in _COMPONENTS if name in marks), None)
        if component and is_concrete(type):
            _publish(file, type, component, lineage(file, type)[1:])
        for definition, member in found:
            if factory := annotations_of(file, member, *_PACKAGES).get("Bean"):
                made = injection.types_of(file, file.path, member.declarations[0].type)
                _publish(file, member, factory, [p for each in made for p in lineage(file, each)])
            for name, wanted in _needs(file, member, is_bean=bool(component)):
                for each in injection.types_of(file, file.path, wanted):
                    injection.inject(file, type, definition.line, _chosen(file, each, name))
            for event in _events(file, member):
                injection.listen(file, _LISTENERS, event, member.id)
    for use in file.calls(f"{_PUBLISHERS}.publishEvent", "AbstractAggregateRoot().registerEvent"):
        for event in use.positional[:1]:
            injection.deliver(file, _LISTENERS, use, event)


def _publish(file: File, bean: Symbol, mark: Use, types: list[Symbol]) -> None:
    marks = annotations_of(file, bean, *_PACKAGES)
    name = marks.get("Qualifier", mark).text("0 | value | name")
    row = (bean.id, name or bean.name[:1].lower() + bean.name[1:], "primary" * ("Primary" in marks))
    for type in () if is_test(file.path) else types:
        file.publish(_BEANS, type.id, *row)


def _needs(file: File, member: Symbol, *, is_bean: bool) -> Iterator[tuple[str, Expr]]:
    """Yield names and types. A bean's constructor fills its fields, and may be Lombok's."""
    marks = annotations_of(file, member, *_PACKAGES)
    is_wired = "Autowired" in marks or "Inject" in marks
    if member.kind in kinds.VARIABLES and (is_wired or is_bean):
        name = marks["Qualifier"].text("0 | value") if "Qualifier" in marks else member.name
        yield from ((name, each.type) for each in member.declarations if not each.value)
    elif is_wired and member.kind == "method":
        yield from injection.parameters(member)


def _chosen(file: File, type: Symbol, name: str) -> list[str]:
    beans = file.rows(_BEANS, type.id) if not is_concrete(type) else ()
    near = [b for b in beans if module_of(ids.split_id(b[0])[0]) == module_of(file.path)] or beans
    chosen = [b for b in beans if b[1] == name] or [b for b in near if b[2]] or near
    return [id for id, _, _ in chosen]


def _events(file: File, method: Symbol) -> list[Expr]:
    marks = annotations_of(file, method, *_PACKAGES)
    listening = [marks[name] for name in _LISTENING if name in marks]
    stated = [each.expression for use in listening for each in use.select("classes | value | 0..")]
    # The type of `Paid.class` has the class as its argument.
    named = [each[2][0] for each in stated if each and each[0] == "instance" and each[2]]
    if listening or method.name == "onApplicationEvent":
        return named or [type for _, type in injection.parameters(method)][:1]
    return []
