; Items.
[(function_item) (function_signature_item) (struct_item) (union_item) (enum_item) (trait_item)
 (type_item) (const_item) (static_item)] @do.item
(impl_item) @do.impl
(associated_type) @do.associated_type
(mod_item) @do.mod
(macro_definition) @do.macro_rules
(use_declaration) @do.use
(extern_crate_declaration) @do.crate

; Locals.
(closure_expression) @do.closure
[(parameters) (closure_parameters)] @do.parameters
[(block) (while_expression)] @scope
(if_expression) @do.if
[(let_declaration) (let_condition)] @do.let
(for_expression) @do.for
(match_arm) @do.arm

; Uses.
(call_expression) @do.call
(generic_function function: (_) @skip)
(struct_expression) @do.literal
(macro_invocation) @do.macro
(scoped_identifier) @do.prefix
(scoped_type_identifier) @do.scoped_type
(arguments (assignment_expression left: (_) @skip)) ; A named argument of `format!`.
(type_binding name: (_) @skip)
[(type_identifier) (scoped_type_identifier)] @typeref
(assignment_expression left: (field_expression field: (field_identifier)) @ref.write)
(compound_assignment_expr left: (field_expression field: (field_identifier)) @ref.write)
(field_expression field: (field_identifier)) @ref
(_expression/identifier) @ref
(_expression/scoped_identifier) @ref
