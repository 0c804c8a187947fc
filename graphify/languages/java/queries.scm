; Definitions.
[(class_declaration) (record_declaration) (enum_declaration) (interface_declaration)
 (annotation_type_declaration)] @do.type
[(method_declaration) (constructor_declaration) (compact_constructor_declaration)
 (annotation_type_element_declaration)] @do.method
(class_body) @do.body
(enum_constant) @do.constant
[(superclass) (super_interfaces) (extends_interfaces)] @do.bases
(type_parameter) @do.type_parameter
[(formal_parameter) (spread_parameter)] @do.parameter
(lambda_expression) @do.lambda

; Variables.
(block) @do.block
[(for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule)] @scope
[(local_variable_declaration) (field_declaration) (constant_declaration)] @do.variables
(enhanced_for_statement body: (_) @do.loop)
[(resource) (catch_formal_parameter) (instanceof_expression) (type_pattern)
 (record_pattern_component)] @do.local
(return_statement) @do.return

; Uses.
(package_declaration) @do.package
(import_declaration) @do.import
(method_invocation) @do.call
(object_creation_expression) @do.new
(explicit_constructor_invocation) @do.delegation
(method_reference) @do.method_reference
[(annotation) (marker_annotation) (record_pattern)] @do.named_type
(scoped_type_identifier) @do.scoped
[(type_identifier) (scoped_type_identifier)] @typeref
(switch_label (identifier) @do.label)
(assignment_expression left: [(identifier) (field_access)] @ref.write)
(update_expression [(identifier) (field_access)] @ref.write)
(primary_expression/identifier) @ref
(field_access field: (identifier)) @ref
