"""The DeepEPI network."""
