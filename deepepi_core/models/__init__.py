"""The scoring models, behind one interface, each with its card."""
