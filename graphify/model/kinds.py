"""The kinds of things that source code declares."""

#: Types that are values too: they can be called, or have static members.
CLASSES = frozenset({"class", "struct", "enum", "trait", "object", "module", "namespace"})
#: Types that exist for the type checker alone. `type` is an alias, `typevar` a type parameter.
TYPES = frozenset({"interface", "type", "typevar"})
FUNCTIONS = frozenset({"function", "method", "constructor", "macro"})
#: A `property` is read like a field but has a body.
VARIABLES = frozenset({"variable", "field", "property"})

#: Kinds whose body is a list of members. An `extension` adds members to a type declared elsewhere.
CONTAINERS = CLASSES | {"interface", "extension"}
#: Kinds whose body is code.
ROUTINES = FUNCTIONS | {"property"}
#: What a model finds in a document -> the `file_type` of its node.
MODELLED = {"concept": "concept", "rationale": "rationale", "hyperedge": "concept"}
#: Kinds whose label starts with a dot.
MEMBERS = frozenset({"method", "constructor", "property"})

#: What the name of a `route` starts with, unless it takes `ANY` method.
HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "WEBSOCKET")
