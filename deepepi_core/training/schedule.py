"""What one stage of a network's training does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    epochs: int
    learning_rate: float
    decay: float = 1.0
    """The learning rate is multiplied by this after each epoch."""
    negatives_each: int = 0
    """Negatives drawn afresh for each positive in each epoch, matched on length and GC. 0 takes every pair."""
    class_weights: bool = False
    teacher_share: float = 0.0
    """How much of each target comes from a linear model of the motifs, and not from the label."""
