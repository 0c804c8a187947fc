"""Plain values that every layer shares: ids, facts and edges. Imports nothing heavy."""
