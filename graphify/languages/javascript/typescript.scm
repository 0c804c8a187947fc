(program) @do.typescript
(function_signature) @do.function
(abstract_class_declaration) @do.class
[(method_signature) (abstract_method_signature) (call_signature) (construct_signature)] @do.method
[(public_field_definition) (property_signature)] @do.field
(index_signature) @do.index_signature
(interface_declaration) @do.interface
(type_alias_declaration) @do.type_alias
(object_type) @do.type_literal
(enum_declaration) @do.enum
[(internal_module) (module) (ambient_declaration)] @do.namespace
(import_alias) @do.import_alias
[(function_type) (constructor_type)] @do.function_type
[(infer_type) (mapped_type_clause)] @do.type_variable
(type_query (identifier) @ref)
(nested_type_identifier) @do.qualified_type
[(type_identifier) (nested_type_identifier)] @typeref
