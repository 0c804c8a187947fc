"""Pascal, in the dialects of Delphi and Free Pascal. Read by hand.

Resolved: `uses`, the last unit first, and what its `interface` exports; classes, records,
interfaces and `inherited`; typed variables, fields, properties, arrays and casts; `with`; calls
without brackets; all branches of an `{$IFDEF}`, or the first if they split a declaration.

Not resolved: `{$I}` files and forms; type arguments; helpers; which overload is meant. A function,
or another unit's procedure, that is passed without `@` counts as called, unless it is assigned to
an `On…` event. A name that no unit of the project exports counts as external. A `.pp` file that
looks like Puppet is skipped.
"""
