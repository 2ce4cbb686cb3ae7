"""The immutable types that every other package speaks. No logic, no I/O."""
