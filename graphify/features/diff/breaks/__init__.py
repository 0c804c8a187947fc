"""What a change breaks: one module for each rule, and `languages.checks` for each language's part.

vanished     a use of something that was removed, renamed or moved
routes       a request that its route no longer answers
nonexistent  a new use of a name that nothing declares
visibility   a use of something private
arguments    a call that does not fit
abstract     a type that lacks an abstract method
overrides    a marked override without a base
spellings    what cannot be proved, and is left to be checked
"""
