"""Files that are written on request, and never by a hook: reports, exports and merged graphs."""
