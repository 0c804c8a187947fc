; Definitions and variables.
(function_declaration) @do.function
(function_definition) @do.closure
(variable_declaration) @do.local
(assignment_statement) @do.assignment
(table_constructor) @do.table
(field) @do.field
(block) @do.block
(for_statement) @do.loop
(return_statement) @do.return

; Uses.
(function_call) @do.call
(arguments [(identifier) (dot_index_expression)] @ref)
(field value: [(identifier) (dot_index_expression)] @ref)
