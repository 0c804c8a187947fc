"""PHP.

Resolved: classes, functions and constants project-wide by full name, with duplicates settled by an
include or PSR-4; include paths built from constants; traits, enums, `static`, `parent`; PHPDoc
types; globals; closures, callables, attributes.

Not resolved: `$o->$m()` and `new $class`; `__call` and `__get` without PHPDoc; containers and
facades that `frameworks` has no rule for; `class_alias`; a trait's calls of its users' methods;
variables that a template gets from its includer.
"""
