; Definitions.
[(class_declaration) (protocol_declaration)] @do.type
[(function_declaration) (protocol_function_declaration) (init_declaration) (deinit_declaration)
 (subscript_declaration)] @do.function
[(property_declaration) (protocol_property_declaration)] @do.property
[(typealias_declaration) (associatedtype_declaration)] @do.alias
(enum_entry) @do.case
(type_parameter) @do.type_parameter
[(parameter) (lambda_parameter)] @do.parameter
(lambda_literal) @do.lambda

; Variables.
[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)] @scope
(if_statement (value_binding_pattern) @do.unwrap)
(guard_statement (value_binding_pattern) @do.unwrap)
(while_statement (value_binding_pattern) @do.unwrap)
(catch_keyword) @do.catch
(pattern) @do.pattern
(capture_list_item name: (_) @name value: (_) @value) @bind

; Uses.
(import_declaration) @do.import
[(call_expression) (constructor_expression)] @do.call
(attribute (user_type) @skip (#match? @skip "^[a-z_]"))
(user_type) @typeref
(navigation_expression) @ref
(navigation_expression target: (simple_identifier) @ref)
(value_argument value: (simple_identifier) @ref)
