(translation_unit) @do.cpp
(namespace_definition) @do.namespace
(namespace_alias_definition) @do.namespace_alias
(using_declaration) @do.using
(alias_declaration) @do.alias
(class_specifier) @do.record
(field_declaration_list (access_specifier) @do.access)
(friend_declaration) @do.friend
(lambda_expression) @do.lambda
(for_range_loop) @do.range
(catch_clause) @do.catch
[(if_statement) (while_statement) (switch_statement)] @scope
(return_statement) @do.return

[(new_expression) (compound_literal_expression)] @do.new
(field_initializer) @do.initialiser
(qualified_identifier) @do.qualified
(attribute_declaration) @do.unread
