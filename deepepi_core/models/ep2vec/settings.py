"""EP2vec's settings."""

from dataclasses import dataclass

from deepepi_core import limits
from deepepi_core.genome.elements import Reading


@dataclass(frozen=True)
class Ep2vecSettings:
    k: int = 6
    stride: int = 1
    window: int = 20
    dimensions: int = 100
    epochs: int = 3
    """Passes over a sequence, both in learning and in inference."""

    @property
    def reading(self) -> Reading:
        whole = (200, limits.SEQUENCE_BASES)
        return Reading(whole, whole, shortest_pasted=self.k + self.window)
