"""One package for each thing that graphify does. They return values and print nothing."""
