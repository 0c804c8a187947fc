; Definitions and variables.
(Decl (FnProto) @proto) @do.function
(TestDecl) @do.test
(VarDecl) @do.variable
(ContainerDecl) @do.container
(ContainerField) @do.field
[(Block) (SwitchProng)] @scope
[(IfPrefix) (WhilePrefix) (ForPrefix)] @do.header
[(Payload) (PtrIndexPayload)] @do.payload

; Uses.
(SuffixExpr (FnCallArguments)) @do.calls
(SuffixExpr (FieldOrFnCall (FnCallArguments))) @do.calls
(SuffixExpr (FieldOrFnCall field_access: (_)) .) @ref
((SuffixExpr . variable_type_function: (IDENTIFIER) @ref .) (#not-eq? @ref "_"))
