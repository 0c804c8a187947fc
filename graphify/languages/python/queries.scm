; Definitions. A decorated one starts at its decorators, so that their calls are its own.
(decorated_definition
  definition: (function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @inner) @def.function
(decorated_definition
  definition: (class_definition name: (_) @name body: (_) @body) @inner) @def.class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @def.function
(class_definition name: (_) @name body: (_) @body) @def.class
(class_definition superclasses: (_) @do.bases)
(class_definition type_parameters: (_) @do.type_parameters)
(function_definition type_parameters: (_) @do.type_parameters)
(type_alias_statement) @do.type_alias
(lambda body: (_) @body @value) @lambda
[(parameters) (lambda_parameters)] @do.parameters
(return_statement (_) @value) @return
(yield) @do.yield

; Variables.
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(assignment) @do.assignment
(named_expression) @do.walrus
(for_statement left: (_) @name right: (_) @each) @bind
(for_in_clause left: (_) @name right: (_) @each) @bind
(as_pattern) @do.as
(case_pattern) @do.case
[(global_statement) (nonlocal_statement)] @do.global
[(if_statement) (elif_clause) (while_statement) (assert_statement)
 (conditional_expression) (boolean_operator) (if_clause)] @do.condition

; Uses.
[(import_statement) (import_from_statement) (future_import_statement)] @do.import
(decorator (call) @do.decorator_call)
(decorator [(identifier) (attribute)] @ref.decorator)
(call) @do.call
(assignment left: (attribute) @ref.write)
(augmented_assignment left: (attribute) @ref.write)
(primary_expression/identifier) @ref
(attribute) @ref
(generic_type (identifier) @ref)
