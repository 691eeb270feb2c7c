"""Finding and opening models: the bundled ones by name, a user's own by folder."""

from functools import lru_cache
from pathlib import Path

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.errors import DeepEPIError
from deepepi_core.models.card import CARD_FILE, damaged, read_card
from deepepi_core.models.interface import Model
from deepepi_core.paths import ASSETS

BUNDLED = ASSETS / "models"
TITLES = {"contact": "Contact", "deepepi": "DeepEPI", "dna2vec": "DeepEPI with DNA2Vec", "ep2vec": "EP2vec"}
DEFAULT_MODELS = ("deepepi", "contact")


def model_folder(model: str | Path, cell_line: str) -> Path:
    """A folder holds one model, or one subfolder for each cell line."""
    bundled = str(model).strip().lower() in TITLES
    folder = BUNDLED / str(model).strip().lower() if bundled else Path(model).expanduser()
    if not folder.is_dir():
        raise DeepEPIError(f"{str(model)!r} is neither a model folder nor one of {', '.join(TITLES)}.")
    if bundled and cell_line not in CELL_LINES and folder.name != "contact":
        raise DeepEPIError(f"The bundled {TITLES[folder.name]} needs a cell line. Choose the one nearest to yours.")
    return folder / cell_line if cell_line and (folder / cell_line / CARD_FILE).is_file() else folder


@lru_cache(maxsize=16)
def _opened(folder: Path, _modified: int) -> Model:
    card = read_card(folder)
    try:
        if card.model == "contact":
            from deepepi_core.models.contact.model import ContactModel

            return ContactModel(card, folder)
        if card.model == "ep2vec":
            from deepepi_core.models.ep2vec.model import Ep2vecModel

            return Ep2vecModel(card, folder)
        if card.model in ("deepepi", "dna2vec"):
            from deepepi_core.models.deepepi.model import DeepEpiModel

            return DeepEpiModel(card, folder)
    except (KeyError, TypeError, ValueError, OSError) as error:
        raise damaged(folder, "its card does not fit its files") from error
    raise damaged(folder, f"its card names an unknown model, {card.model!r}")


def open_model(model: str | Path, cell_line: str) -> Model:
    folder = model_folder(model, cell_line)
    card_file = folder / CARD_FILE
    return _opened(folder.resolve(), card_file.stat().st_mtime_ns if card_file.is_file() else 0)
