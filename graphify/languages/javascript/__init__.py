"""JavaScript and TypeScript, with JSX, CommonJS and JSDoc.

syntax        the handlers that the queries name, variables and calls
functions     functions and their signatures
definitions   classes, interfaces and object literals
prototypes    members that are assigned from outside their owner
modules       imports and exports, of both module systems
modifiers     visibility, keywords and decorators
erasure       imports that are used as types alone
expressions   values
literals      values that are written out
type_syntax   TypeScript's types
jsdoc         JSDoc's types
narrowing     `instanceof` and type guards
state         what is remembered of the file being read
bundlers      the aliases in a bundler's configuration
manifest      package.json and tsconfig.json
pnpm          pnpm-workspace.yaml
rules         exports and globals
checks        what TypeScript or a runtime would reject
strictness    where the compiler holds code to its types
absence       when a name is certainly not there
components    the names in templates, and the scripts of pages
specifiers    which file a specifier means
tsconfig      which tsconfig applies, and its settings
patterns      the wildcards of `paths`, `exports` and `imports`

Resolved: ES modules, CommonJS, dynamic imports, barrels; tsconfig's resolution settings, with
`extends` and references; workspaces with `exports` and `imports`; bundlers' `alias` tables; JSDoc
types; inferred results; destructuring; `instanceof` and `is…` guards; mixins, prototypes, object
literals, JSX.

Not resolved: types from installed packages; mapped types and `T[K]`; narrowing by a discriminant;
calls of function-typed properties; computed names; module augmentation; Flow; Jest's
`moduleNameMapper`. `verbatimModuleSyntax` is ignored, so a cycle that it retains is missed.
"""
