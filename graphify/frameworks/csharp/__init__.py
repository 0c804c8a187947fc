"""C#'s frameworks."""
