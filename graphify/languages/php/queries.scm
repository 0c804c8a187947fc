; Names depend on the namespace and types on PHPDoc, so handlers do nearly all the work.
(comment) @do.comment
(namespace_definition) @do.namespace
(namespace_use_declaration) @do.use

; Definitions.
[(class_declaration) (interface_declaration) (trait_declaration) (enum_declaration)] @do.class
(anonymous_class body: (_) @do.anonymous_class)
(use_declaration) @do.traits
[(function_definition) (method_declaration)] @do.function
(anonymous_function) @lambda
(arrow_function body: (_) @value) @lambda
(formal_parameters) @do.parameters
(property_declaration) @do.property
[(const_element) (enum_case)] @do.constant
(return_statement (_) @value) @return
(program (return_statement (array_creation_expression) @do.returned_array))
(yield_expression) @do.yield

; Variables.
[(assignment_expression) (reference_assignment_expression) (augmented_assignment_expression)
 (static_variable_declaration)] @do.assignment
(update_expression) @do.update
(foreach_statement) @do.foreach
(catch_clause) @do.catch
(global_declaration) @do.global
(binary_expression operator: "instanceof") @do.instanceof

; Uses.
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @do.include
(function_call_expression) @do.function_call
[(member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)] @do.method_call
(object_creation_expression) @do.new
(attribute) @do.attribute
[(class_constant_access_expression) (scoped_property_access_expression)] @do.static_access
(array_creation_expression) @do.array
[(primary_expression/name) (primary_expression/qualified_name)] @ref
[(member_access_expression) (nullsafe_member_access_expression)
 (class_constant_access_expression) (scoped_property_access_expression)] @ref
