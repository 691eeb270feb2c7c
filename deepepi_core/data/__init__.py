"""The outside files: where each is, how to get it and how to read it."""
