"""A cell type's chromatin, summarised from its peaks."""
