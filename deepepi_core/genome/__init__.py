"""Chromosomes, sequence, assemblies and genes. Coordinates are hg19, 0-based and half open."""
