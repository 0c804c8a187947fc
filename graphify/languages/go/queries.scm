; Definitions.
(package_clause) @do.package
(import_spec) @do.import
[(function_declaration) (method_declaration) (method_elem) (func_literal)] @do.function
[(type_spec) (type_alias)] @do.type
[(struct_type) (interface_type)] @do.members
(field_declaration) @do.field

; Variables.
(block) @do.block
[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (communication_case)] @scope
[(type_case) (default_case)] @do.case
(var_spec) @do.variable
(const_declaration) @do.constants
[(short_var_declaration) (receive_statement) (range_clause)] @do.declare
(parameter_declaration name: (identifier) @skip)
(variadic_parameter_declaration name: (identifier) @skip)

; Uses.
[(call_expression) (type_conversion_expression)] @do.call
(literal_value) @do.literal
(assignment_statement) @do.assignment
(return_statement) @do.return
(assignment_statement left: (expression_list (selector_expression) @ref.write))
[(inc_statement (selector_expression) @ref.write) (dec_statement (selector_expression) @ref.write)]
(qualified_type name: (type_identifier) @skip)
(qualified_type) @typeref
(type_identifier) @typeref
(identifier) @ref
(selector_expression) @ref
