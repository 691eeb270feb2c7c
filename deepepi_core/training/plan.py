"""Everything that decides a training run."""

from dataclasses import dataclass, field, replace
from typing import Any

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.models.deepepi.settings import PUBLISHED, NetworkSettings
from deepepi_core.models.ep2vec.settings import Ep2vecSettings


@dataclass(frozen=True)
class Plan:
    model: str = "deepepi"
    cell_lines: tuple[str, ...] = CELL_LINES
    split: str = "chromosome"
    seed: int = 0
    start_from: str | None = None
    """A model to fine-tune."""
    epochs: int | None = None
    shuffle_labels: bool = False
    """A control: the model then has nothing true to learn."""
    network: NetworkSettings = field(default_factory=NetworkSettings)
    filters: str = "pretrain"
    """`pretrain` on ENCODE peaks, `bundled` or `random`. Only random filters are trained with the pairs."""
    teacher: bool = True
    """Whether a linear model of the motifs smooths the targets. It needs frozen filters."""
    balance: str = "matched"
    """Against the excess of negatives: `matched` draws, `class-weights` or `shift` augmentation."""
    shift: int = 50
    stages: str = "pooled-then-tuned"
    """Or `pooled`, or `single`: each line by itself."""
    ep2vec: Ep2vecSettings = field(default_factory=Ep2vecSettings)


PUBLISHED_PLAN = Plan(split="random", epochs=15, network=PUBLISHED, filters="random", teacher=False, balance="shift")


def _changed(settings: Any, choices: dict[str, Any]) -> Any:
    return replace(settings, **{name: value for name, value in choices.items() if hasattr(settings, name)})


def plan_from(choices: dict[str, Any], published: bool = False, own_pairs: bool = False) -> Plan:
    """The usual plan for the case, changed by those choices that are not None."""
    choices = {name: value for name, value in choices.items() if value is not None}
    plan = PUBLISHED_PLAN if published else Plan()
    if own_pairs:  # the user may have neither ENCODE's peaks nor so little signal that it needs a teacher
        plan = replace(plan, cell_lines=(), teacher=False, filters=plan.filters if published else "bundled")
    if choices.get("model") == "dna2vec":
        plan = replace(plan, network=replace(plan.network, encoding="dna2vec"))
        plan = plan if published else replace(plan, filters="bundled", stages="pooled")
    if choices.get("filters") == "random":
        plan = replace(plan, teacher=False)
    # `filters` and `epochs` mean something else within the network's and EP2vec's settings.
    inner = {name: value for name, value in choices.items() if name not in ("filters", "epochs")}
    return replace(_changed(plan, choices), network=_changed(plan.network, inner), ep2vec=_changed(plan.ep2vec, inner))
