; Definitions.
(contract_declaration name: (_) @name body: (_) @body) @def.class
(interface_declaration name: (_) @name body: (_) @body) @def.interface
(library_declaration name: (_) @name body: (_) @body) @def.module
(struct_declaration name: (_) @name body: (_) @body) @def.struct
(enum_declaration name: (_) @name body: (_) @body) @def.enum
(user_defined_type_definition name: (_) @name) @def.struct
(event_definition name: (_) @name) @def.event
(error_declaration name: (_) @name) @def.error
[(function_definition) (modifier_definition) (constructor_definition)
 (fallback_receive_definition)] @do.function
(parameter) @do.parameter
(enum_value) @do.constant

; Variables.
[(block_statement) (for_statement)] @scope
(state_variable_declaration type: (_) @type name: (_) @name) @bind
(constant_variable_declaration type: (_) @type name: (_) @name) @bind
(struct_member type: (_) @type name: (_) @name) @bind
(variable_declaration type: (_) @type name: (_) @name) @bind

; Uses.
(import_directive) @do.import
(using_directive) @do.using
(call_expression) @do.call
(modifier_invocation) @do.modifier
[(emit_statement name: (_) @do.signal) (revert_statement error: (_) @do.signal)]
(user_defined_type) @typeref
