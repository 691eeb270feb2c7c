"""The contact model, which reads chromatin."""
