"""Pascal, in the dialects of Delphi and Free Pascal. Read by hand."""
