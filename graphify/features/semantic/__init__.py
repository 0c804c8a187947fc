"""The semantic pass: what a model is asked about a document, and what is made of its reply."""
