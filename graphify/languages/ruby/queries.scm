; What a word means depends on the locals and on `self` at its place, so handlers do all the work.
(program) @do.program

; Definitions.
[(class) (module)] @do.class
(singleton_class) @do.singleton_class
[(method) (singleton_method)] @do.method
(alias) @do.alias
[(block) (do_block) (lambda)] @do.block
(return) @do.return

; Variables.
[(method_parameters) (block_parameters) (lambda_parameters)] @do.parameters
[(assignment) (operator_assignment)] @do.assignment
(for) @do.for
(rescue) @do.rescue
[(in_clause) (match_pattern) (test_pattern)] @do.pattern
(undef) @do.undef

; Uses.
(call) @do.call
(super) @do.super
(instance_variable) @do.state
[(identifier) (hash_key_symbol)] @do.word
[(constant) (scope_resolution)] @do.constant
(simple_symbol) @do.symbol
