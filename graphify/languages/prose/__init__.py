"""Documents, and whatever else is text for people: what it links to and which symbols it names."""
