"""What lies behind a score: motifs, TF pairs, evidence and mutations."""
