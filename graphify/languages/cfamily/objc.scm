; Objective-C, on top of what it shares with C.
(translation_unit) @do.objc
[(class_interface) (class_implementation) (protocol_declaration)] @do.class
[(method_declaration) (method_definition)] @do.method
(property_declaration) @do.property
(instance_variable) @do.instance_variable
(class_declaration) @do.forward
(block_literal) @do.block
(parameter_declaration declarator: (_) @do.block_type)
(for_statement "in") @do.enumeration

(module_import) @do.module
(message_expression) @do.message
[(property_implementation) (property_attributes_declaration) (protocol_forward_declaration)
 (availability_attribute_specifier) (available_expression)] @do.unread
