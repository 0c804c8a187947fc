; Definitions.
[(namespace_declaration) (file_scoped_namespace_declaration)] @do.namespace
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)
 (enum_declaration) (delegate_declaration)] @do.type_definition
[(method_declaration) (local_function_statement) (constructor_declaration) (destructor_declaration)
 (operator_declaration) (conversion_operator_declaration)
 (property_declaration) (indexer_declaration) (event_declaration)] @do.member
(record_declaration (parameter_list (parameter) @do.positional))
(enum_member_declaration) @do.enum_member
(accessor_declaration) @do.accessor
[(lambda_expression) (anonymous_method_expression)] @do.lambda
(return_statement) @do.return

; Variables.
[(block) (for_statement) (using_statement) (fixed_statement) (catch_clause) (switch_section)
 (switch_expression_arm) (query_expression)] @scope
(variable_declarator) @do.variable
(foreach_statement) @do.foreach
[(declaration_expression) (declaration_pattern) (recursive_pattern) (list_pattern)
 (catch_declaration)] @do.designation
[(from_clause) (join_clause) (let_clause)] @do.range_variable

; Uses.
(using_directive) @do.using
(invocation_expression) @do.call
[(object_creation_expression) (implicit_object_creation_expression)] @do.new
[(constructor_initializer) (primary_constructor_base_type)] @do.initializer
(base_list (argument_list)) @do.initializer
[(initializer_expression) (with_initializer) (subpattern)] @do.named_members
(attribute) @do.attribute
(type) @do.type
(object_creation_expression type: (array_type) @do.type)
(array_creation_expression type: (_) @do.type)
(assignment_expression left: [(identifier) (member_access_expression)] @ref.write)
(postfix_unary_expression [(identifier) (member_access_expression)] @ref.write ["++" "--"])
(prefix_unary_expression ["++" "--"] [(identifier) (member_access_expression)] @ref.write)
(lvalue_expression/identifier) @ref
(constant_pattern (identifier) @ref)
[(member_access_expression) (member_binding_expression)] @ref
