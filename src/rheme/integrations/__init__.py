"""Doors onto rheme from other libraries. Each module is imported by name, and needs its own extra."""
