(field_definition) @do.field
(comment) @do.comment
