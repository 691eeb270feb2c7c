"""The network's settings, and the geometry of its bins."""

from dataclasses import dataclass

from deepepi_core.genome.elements import FLANKED, Reading


@dataclass(frozen=True)
class NetworkSettings:
    encoding: str = "onehot"
    """`onehot` or `dna2vec`."""
    filters: int = 128
    filter_width: int = 40
    pool: int = 20
    heads: int = 16
    key_size: int = 8
    feed_forward: int = 255
    pooling_units: int = 246
    dropout: float = 0.1
    transformer: bool = True
    attention_pooling: bool = True
    """Without it a fully connected layer reads all bins, as in the paper's ablation."""
    flanked: bool = False

    @property
    def word_length(self) -> int:
        return 6 if self.encoding == "dna2vec" else 1

    @property
    def bin_span(self) -> int:
        """Bin j reads this many bases, from base j * pool."""
        return self.filter_width + self.pool + self.word_length - 2

    @property
    def reading(self) -> Reading:
        lengths = FLANKED if self.flanked else Reading()
        return Reading(lengths.enhancer, lengths.promoter, shortest_pasted=self.bin_span)

    def bin_count(self, length: int) -> int:
        return max((length - self.bin_span) // self.pool + 1, 0)

    def frame_bins(self, element: str) -> int:
        return self.bin_count(self.reading.lengths(element)[1])


PUBLISHED = NetworkSettings(key_size=128, dropout=0.5, flanked=True)
DNA2VEC_DIMENSIONS = 100
