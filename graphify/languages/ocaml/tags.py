"""OCaml's own expressions, and its namespaces."""

#: (tag, name, namespace, keys of the modules opened since it was bound, its binding or None)
NAME = "ocaml name"
#: (tag, name, namespace, module)
MEMBER = "ocaml member"
#: (tag, name, namespace, key of its owner): a definition in the same file.
OWN = "ocaml own"

VALUE, TYPE, MODULE, SIGNATURE, CONSTRUCTOR = "value", "type", "module", "signature", "constructor"


def key(owner: str, namespace: str, name: str) -> str:
    """Where a name is declared. Its case and its kind tell the other namespaces apart."""
    name = f"{CONSTRUCTOR} {name}" if namespace == CONSTRUCTOR else name
    return f"{owner}.{name}" if owner else name
