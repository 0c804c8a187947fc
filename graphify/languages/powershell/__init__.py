"""PowerShell, read by hand: the grammar fails on half of real files."""
