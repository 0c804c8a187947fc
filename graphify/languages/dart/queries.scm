; Definitions. A function's body is the sibling of its signature.
[(class_definition) (mixin_declaration) (enum_declaration) (extension_declaration)
 (extension_type_declaration)] @do.type
[(function_signature) (getter_signature) (setter_signature) (operator_signature)
 (constructor_signature) (constant_constructor_signature) (factory_constructor_signature)
 (redirecting_factory_constructor_signature)] @do.function
(type_alias) @do.alias
(enum_constant) @do.constant
(type_parameter) @do.type_parameter
(formal_parameter) @do.parameter
(function_expression) @do.lambda

; Variables.
[(block) (for_statement) (for_element) (switch_statement_case) (switch_expression_case)] @scope
[(initialized_identifier) (static_final_declaration) (initialized_variable_definition)]
  @do.variable
(for_loop_parts name: (identifier) @do.loop)
(catch_clause) @do.catch
[(variable_pattern) (pattern_variable_declaration)] @do.pattern
(if_statement (type_test_expression) @do.promotion)

; Uses.
[(import_specification) (library_export) (part_directive) (part_of_directive)] @do.directive
(argument_part) @do.call
[(new_expression) (const_object_expression) (constructor_invocation)] @do.new
[(redirection) (initializer_list_entry (super))] @do.delegation
(type_identifier) @do.type_name
(selector [(unconditional_assignable_selector (identifier))
           (conditional_assignable_selector (identifier))]) @do.member
[(argument (identifier) @ref) (named_argument (identifier) @ref)]
(annotation name: (identifier) @ref.decorator)
