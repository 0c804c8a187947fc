; Compiling a pattern that looks into a node is slow with these grammars, so the handlers do that.
(program) @do.program
[(function_declaration) (generator_function_declaration)] @do.function
[(function_expression) (generator_function) (arrow_function)] @do.lambda
[(class_declaration) (class)] @do.class
(method_definition) @do.method
(object) @do.object
(pair) @do.pair
(decorator) @do.decorator
(return_statement) @do.return
(yield_expression) @do.yield

(statement_block) @do.block
[(for_statement) (switch_body)] @scope
(variable_declaration) @do.var
(variable_declarator) @do.declarator
(for_in_statement) @do.loop
(catch_clause) @do.catch
[(assignment_expression) (augmented_assignment_expression)] @do.assignment
(update_expression) @do.update
[(if_statement) (while_statement) (ternary_expression) (binary_expression)] @do.condition

(import_statement) @do.import
(export_statement) @do.export
(call_expression) @do.call
(new_expression) @do.new
(primary_expression/identifier) @ref
[(member_expression) (shorthand_property_identifier)] @ref
