"""The viewer's scripts and styles, the pages made of them, and escaping for all markup."""
