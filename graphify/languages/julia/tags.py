"""Julia's own expressions. A `module` is the key of one in the file, or "" for the file's top."""

#: (tag, name, module, its qualifier or None, the types of its arguments or None)
NAME = "julia name"
#: (tag, last name, module, number of leading dots, names): what a `using` or an `import` names.
PATH = "julia path"
