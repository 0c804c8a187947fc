; Definitions.
[(class_definition) (object_definition) (trait_definition) (enum_definition) (full_enum_case)
 (package_object) (given_definition)] @do.type
[(function_definition) (function_declaration)] @do.function
[(class_definition name: (_) @do.primary) (class_parameters) @do.primary]
(type_definition name: (_) @name type: (_)? @type) @def.type
(simple_enum_case) @do.constant
(type_parameters) @do.type_parameters
[(parameter) (class_parameter)] @do.parameter
(lambda_expression) @do.lambda
(self_type) @do.self_type

; Variables.
[(block) (indented_block) (case_clause) (for_expression)] @scope
[(val_definition) (var_definition) (val_declaration) (var_declaration)] @do.variable
(case_clause pattern: (_) @do.case)
(enumerator) @do.enumerator

; Uses.
(package_clause) @do.package
(import_declaration) @do.import
(call_expression) @do.call
(infix_expression operator: (identifier)) @do.call
(instance_expression) @do.new
((identifier) @skip (#any-of? @skip "this" "super"))
((type_identifier) @skip (#eq? @skip "?"))
(stable_type_identifier (type_identifier) @skip)
[(type_identifier) (stable_type_identifier)] @typeref
(field_expression) @ref
(field_expression value: (identifier) @ref)
[(arguments (identifier) @ref) (block (identifier) @ref) (indented_block (identifier) @ref)
 (function_definition body: (identifier) @ref) (val_definition value: (identifier) @ref)
 (infix_expression left: (identifier) @ref) (infix_expression right: (identifier) @ref)]
