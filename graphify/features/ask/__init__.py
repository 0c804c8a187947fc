"""Questions about a graph. Each returns plain values, and `text` and `records` present them."""
