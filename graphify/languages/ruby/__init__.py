"""Ruby.

Resolved: `require`, `require_relative` and `autoload`; constants by nesting, ancestors and full
name, in any file but those of a sibling application with its own Gemfile; reopened classes;
`include`, `prepend`, `extend` and `ClassMethods`; what a mixin calls on its few hosts; singleton
methods; `super`; `attr_*`, aliases, `Struct.new`; instance variables and implicit results;
`method(:x)`, `send(:x)` and callbacks named by symbol.

Not resolved: what `yield` passes; `method_missing`, computed names, refinements and `class_eval`;
`$LOAD_PATH` changes; RBS and Sorbet types.
"""
