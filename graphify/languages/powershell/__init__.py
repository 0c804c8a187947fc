"""PowerShell, read by hand: the grammar fails on half of real files.

Resolved: dot-sourcing, `Import-Module` and `using module`, with paths built from `$PSScriptRoot`,
`Join-Path`, `Split-Path`, variables and `Get-ChildItem`; manifests; functions of all that is loaded
together, in any case of letters; classes and typed variables.

Not resolved: `Export-ModuleMember` (all functions count as exported); aliases; `Invoke-Expression`;
`-Recurse`; the types of what commands return.
"""
