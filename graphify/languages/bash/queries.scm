(function_definition) @do.function
(variable_assignment) @do.variable
(for_statement) @do.loop
(command) @do.command
