; Definitions.
[(class_declaration) (object_declaration) (companion_object) (object_literal)] @do.type
(type_alias) @do.type_alias
(function_declaration) @do.function
[(primary_constructor) (secondary_constructor)] @do.constructor
(enum_entry) @do.entry
(delegation_specifier) @do.base
(type_parameter) @do.type_parameter
(class_parameter) @do.class_parameter
(function_value_parameters) @do.parameters
(lambda_literal) @do.lambda
(anonymous_function) @do.anonymous

; Variables.
[(control_structure_body) (anonymous_initializer) (when_expression) (try_expression)] @scope
(property_declaration) @do.property
(setter) @do.setter
[(for_statement) (when_subject) (catch_block)] @do.local
[(check_expression) (type_test) (as_expression)] @do.smart_cast

; Uses.
(package_header) @do.package
(import_header) @do.import
[(call_expression) (infix_expression) (constructor_delegation_call)] @do.call
(callable_reference) @do.reference
(annotation) @do.annotation
(user_type) @typeref
(directly_assignable_expression) @do.write
(directly_assignable_expression . (simple_identifier) @ref.write .)
(postfix_expression [(simple_identifier) (navigation_expression)] @ref.write ["++" "--"])
(prefix_expression ["++" "--"] [(simple_identifier) (navigation_expression)] @ref.write)
(directly_assignable_expression (simple_identifier) @ref)
[(navigation_expression) (interpolated_identifier)] @ref
(navigation_expression (simple_identifier) @ref)
(value_argument (simple_identifier) @ref .)
(property_declaration (simple_identifier) @ref)
(function_body (simple_identifier) @ref)
(statements (simple_identifier) @ref)
(control_structure_body (simple_identifier) @ref)
(jump_expression (simple_identifier) @ref)
(assignment (simple_identifier) @ref)
(when_condition (simple_identifier) @ref)
(equality_expression (simple_identifier) @ref)
(comparison_expression (simple_identifier) @ref)
(additive_expression (simple_identifier) @ref)
(multiplicative_expression (simple_identifier) @ref)
(elvis_expression (simple_identifier) @ref)
(indexing_expression (simple_identifier) @ref)
(conjunction_expression (simple_identifier) @ref)
(disjunction_expression (simple_identifier) @ref)
(prefix_expression (simple_identifier) @ref)
(postfix_expression (simple_identifier) @ref)
(if_expression (simple_identifier) @ref)
(for_statement (simple_identifier) @ref)
(when_subject (simple_identifier) @ref)
(interpolated_expression (simple_identifier) @ref)
