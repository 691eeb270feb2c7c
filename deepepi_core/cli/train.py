from pathlib import Path
from typing import Any

import click

from deepepi_core.cli import shared
from deepepi_core.errors import DeepEPIError

_COUNT = click.IntRange(1)


@click.command()
@click.option("--output", "-o", type=Path, default="deepepi-model", help="The folder to write.")
@click.option("--replace", is_flag=True, help="Replace the model there, once the new one is finished.")
@click.option(
    "--model",
    type=click.Choice(["deepepi", "dna2vec", "ep2vec", "contact"]),
    help="[default: deepepi, or the kind of --from]",
)
@click.option("--from", "start_from", help="A bundled model's name, or a model folder, to fine-tune.")
@click.option("--pairs", help="Your own pairs, with a label column.  [default: TargetFinder's]")
@click.option("--loops", help="Or a BEDPE of loops, with --enhancers and --promoters.")
@click.option("--enhancers", help="A BED of enhancers, for --loops.")
@click.option("--promoters", help="A BED of promoters, for --loops.")
@shared.cell_lines
@shared.assembly
@shared.genome
@shared.peaks
@click.option("--split", type=click.Choice(["chromosome", "random"]), help="[default: chromosome]")
@click.option("--seed", type=click.IntRange(0))
@click.option("--epochs", type=_COUNT, help="Passes in each stage; for trees, the most trees.")
@click.option("--published", is_flag=True, help="The paper's network and protocol. Other options change it further.")
@click.option(
    "--filters", type=click.Choice(["pretrain", "bundled", "random"]), help="Only random filters train with the pairs."
)
@click.option("--teacher/--no-teacher", default=None, help="Smooth the targets with a linear model of the motifs.")
@click.option("--balance", type=click.Choice(["matched", "class-weights", "shift"]))
@click.option("--shift", type=_COUNT, help="The step of shift augmentation; the paper tried 10, 25 and 50 bp.")
@click.option("--stages", type=click.Choice(["pooled-then-tuned", "pooled", "single"]))
@click.option("--flanked/--no-flanked", default=None, help="Read 3000 + 2000 bp windows.")
@click.option("--transformer/--no-transformer", default=None)
@click.option("--attention-pooling/--no-attention-pooling", default=None)
@click.option("--key-size", type=_COUNT)
@click.option("--dropout", type=click.FloatRange(0, 0.9))
@click.option("--shuffle-labels", is_flag=True, help="Train a control.")
@click.option("-k", type=click.IntRange(2, 10), help="EP2vec's word length.")
@click.option("--stride", type=_COUNT, help="EP2vec's step between words.")
@click.option("--window", type=_COUNT, help="EP2vec's context, in words.")
@click.option("--dimensions", type=_COUNT, help="EP2vec's vector size.")
def train(
    output: Path, replace: bool, pairs: str | None, loops: str | None, enhancers: str | None, promoters: str | None,
    cell_line: str | None, assembly: str, genome: Path | None, peaks: tuple[str, ...], published: bool, **choices: Any,
) -> None:  # fmt: skip
    """Fit or fine-tune a model. Run the same command again to resume after an interruption."""
    from deepepi_core.models.catalog import open_model
    from deepepi_core.training import own_data, run
    from deepepi_core.training.plan import plan_from

    lines, own = shared.line_names(cell_line), bool(pairs or loops)
    if (pairs and loops) or len({bool(loops), bool(enhancers), bool(promoters)}) > 1:
        raise DeepEPIError("Give --pairs, or all of --loops, --enhancers and --promoters.")
    if (own and len(lines) > 1) or (peaks and not own):
        raise DeepEPIError("Your own pairs belong to one cell type: give them with one --cell-line, or with --peaks.")
    context = shared.context_of(lines[0] if len(lines) == 1 else None, assembly, genome, peaks)
    if choices["start_from"] and not choices["model"]:
        choices["model"] = open_model(choices["start_from"], context.cell_line).name
    plan = plan_from(choices | {"cell_lines": tuple(lines) or None}, published, own)
    table = own_data.own_labelled_pairs(pairs, context) if pairs else None
    if loops and enhancers and promoters:
        table = own_data.pairs_from_loops(loops, enhancers, promoters, context, plan.seed)
    run.train(plan, output, context, table, replace)
    click.echo(f"The model is in {output}", err=True)
