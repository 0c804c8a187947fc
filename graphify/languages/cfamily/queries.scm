; What C and C++ share. Declarators nest without limit, so handlers take them apart.
(function_definition) @do.function
[(declaration) (field_declaration)] @do.declaration
(type_definition) @do.typedef
[(struct_specifier) (union_specifier) (enum_specifier)] @do.record
[(compound_statement) (for_statement)] @scope
(assignment_expression) @do.assignment

(preproc_include) @do.include
[(preproc_def) (preproc_function_def)] @do.macro
[(preproc_ifdef) (preproc_defined) (attribute_specifier)] @do.unread

(call_expression) @do.call
(initializer_pair) @do.designated
(assignment_expression left: [(identifier) (field_expression)] @ref.write)
(update_expression argument: [(identifier) (field_expression)] @ref.write)
(field_expression) @ref
(identifier) @ref
(type_identifier) @typeref
