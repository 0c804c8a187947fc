"""PHP's own expression tags, which `rules` evaluates."""

# Each is (tag, the name as it is written, *the full names that it may stand for, in order).
CLASS = "class"
FUNCTION = "function"
CONSTANT = "constant"
GLOBAL = "global"

EACH = "each"  # (EACH, None, collection)
BOTH = "both"  # (BOTH, None, the type that `instanceof` proved, the value before)
HELD = "held"  # (HELD, its text, a value that is called)
KEYED = "keyed"  # (KEYED, key, array)

#: The note of a file that returns an array: for the whole ("") and each dotted key in it, (key,
#: line, last line, the value's digest, whether it is an array whose keys are all known).
RETURNED_KEYS = "returned keys"

#: In the parts of a path, the file that they are written in.
THIS_FILE = "\0"


def lookup_key(tag: str, full_name: str) -> str:
    """Fold a name's case as PHP does: all of it but a constant's last part, and no variable's."""
    if tag in (CLASS, FUNCTION):
        return full_name.lower()
    namespace, separator, name = full_name.rpartition("\\")
    return namespace.lower() + separator + name
