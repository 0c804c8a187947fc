"""Jobs that look at more than one revision: `diff`, `prs`, `history` and `log`."""
