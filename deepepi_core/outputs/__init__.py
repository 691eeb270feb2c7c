"""Tables and reports as files."""
