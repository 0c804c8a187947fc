; Definitions.
[(class_declaration) (enum_declaration) (interface_declaration)] @do.type
[(method_declaration) (constructor_declaration)] @do.method
(trigger_declaration name: (_) @name body: (_) @body) @def.function
(enum_constant) @do.constant
[(superclass) (interfaces) (extends_interfaces)] @do.bases
(formal_parameter) @do.parameter

; Variables.
(block) @do.block
[(for_statement) (enhanced_for_statement) (catch_clause) (switch_rule)] @scope
[(local_variable_declaration) (field_declaration)] @do.variables
(enhanced_for_statement body: (_) @do.loop)

; Uses.
(method_invocation) @do.call
(object_creation_expression) @do.new
(explicit_constructor_invocation) @do.delegation
(scoped_type_identifier) @do.scoped
[(type_identifier) (scoped_type_identifier)] @typeref
(field_access) @ref
(field_access object: (identifier) @ref)
(method_invocation object: (identifier) @ref)
