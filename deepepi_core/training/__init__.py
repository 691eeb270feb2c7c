"""Splits, sampling and fitting."""
