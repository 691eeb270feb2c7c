"""Text, tables and FASTA as people save them, read into validated tables."""
