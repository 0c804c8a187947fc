"""Dart.

Resolved: `package:` imports through any `pubspec.yaml` of the repository; prefixes, `show`, `hide`
and exports; parts; private names; mixins; named and factory constructors; extensions; cascades;
`await`; `if (x is T)`.

Not resolved: conditional imports (the default is read); promotion by an early exit; types in
destructuring patterns; results that are not declared; generated parts that are not in the tree.
"""
