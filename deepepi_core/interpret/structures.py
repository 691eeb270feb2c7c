"""Finding a 3D structure for a TF or a pair of TFs."""

import io
import json
import re
import warnings
from dataclasses import dataclass
from typing import NamedTuple

from deepepi_core.data import registry
from deepepi_core.data.download import fetch
from deepepi_core.errors import DeepEPIError
from deepepi_core.inputs.source import Source


class Entry(NamedTuple):
    species: str
    chains: dict[str, str]
    """Each TF's chains."""
    homodimer: bool = False


# Crystal structures of DNA-binding domains on DNA, from the wwPDB.
ENTRIES = {
    "1FOS": Entry("human", {"FOS": "EG", "JUN": "FH"}),
    "5EGO": Entry("human", {"MEIS1": "A", "HOXB13": "B"}),
    "1HLO": Entry("human", {"MAX": "AB"}, homodimer=True),
    "1BY4": Entry("human", {"RXRA": "ABCD"}, homodimer=True),
    "1A3Q": Entry("human", {"NFKB2": "AB"}, homodimer=True),
    "1R4O": Entry("rat", {"NR3C1": "AB"}, homodimer=True),
    "1CDW": Entry("human", {"TBP": "A"}),
    "1UBD": Entry("human", {"YY1": "C"}),
    "5EGB": Entry("human", {"PRDM9": "A"}),
    "5LTY": Entry("human", {"CDX2": "KM"}),
    "5LUX": Entry("human", {"CDX1": "KL"}),
    "1AAY": Entry("mouse", {"EGR1": "A"}),
    "1K79": Entry("mouse", {"ETS1": "AD"}),
    "1HJC": Entry("mouse", {"RUNX1": "AD"}),
    "2IRF": Entry("mouse", {"IRF2": "GHIJKL"}),
    "3L1P": Entry("mouse", {"POU5F1": "AB"}),
}
ENTRY_TFS = sorted({tf for entry in ENTRIES.values() for tf in entry.chains})


@dataclass(frozen=True)
class Choice:
    """A structure that could be shown."""

    description: str
    link: str
    chains: dict[str, str]
    resource: registry.Resource
    accession: str = ""
    """Set for an AlphaFold model, whose resource is only the index that names its file."""

    def pdb_text(self) -> str:
        path = fetch(self.resource)
        if self.accession:
            try:
                url = json.loads(path.read_bytes())[0]["pdbUrl"]
            except (ValueError, LookupError, TypeError) as error:
                path.unlink()
                raise DeepEPIError("AlphaFold's reply named no model. Try again later.") from error
            path = fetch(registry.alphafold_model(self.accession, url))
        return path.read_text()

    def is_at_hand(self) -> bool:
        return bool((registry.alphafold_model(self.accession, "") if self.accession else self.resource).locate())


def _experimental(code: str) -> Choice:
    entry = ENTRIES[code]
    names = " + ".join(entry.chains) + (" homodimer" if entry.homodimer else "")
    description = f"PDB {code}: crystal structure of {entry.species} {names} on DNA (DNA-binding part only)"
    return Choice(description, f"https://www.rcsb.org/structure/{code}", entry.chains, registry.pdb_entry(code))


def structures_for(tfs: list[str], accessions: dict[str, str]) -> list[Choice]:
    """One complex that holds the whole pair if there is one, else each TF by itself."""
    for code, entry in ENTRIES.items():
        if len(tfs) == 2 and set(tfs) == set(entry.chains) and (tfs[0] != tfs[1] or entry.homodimer):
            return [_experimental(code)]
    choices = []
    for tf in dict.fromkeys(tfs):
        accession = accessions.get(tf, "")
        if codes := [code for code, entry in ENTRIES.items() if tf in entry.chains]:
            choices.append(_experimental(codes[0]))
        elif re.fullmatch(r"\w{6,10}", accession):
            description = f"AlphaFold's prediction for human {tf} alone ({accession}); its loose loops are uncertain"
            link = f"https://alphafold.ebi.ac.uk/entry/{accession}"
            choices.append(Choice(description, link, {tf: "A"}, registry.alphafold_index(accession), accession))
    return choices


def read_structure(source: Source) -> tuple[str, dict[str, str]]:
    """A user's PDB or mmCIF file, written afresh as PDB text, and its protein chains."""
    from Bio.PDB import PDBIO, MMCIFParser, PDBParser, is_aa
    from Bio.PDB.PDBExceptions import PDBConstructionException, PDBIOException

    text = "".join(source.lines())
    parser = MMCIFParser(QUIET=True) if text.lstrip().startswith("data_") else PDBParser(QUIET=True)
    written = io.StringIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            model = next(parser.get_structure("upload", io.StringIO(text)).get_models())
            writer = PDBIO()
            writer.set_structure(model)
            writer.save(written)
    except (ValueError, LookupError, StopIteration, PDBConstructionException, PDBIOException) as error:
        raise source.error("it holds no atoms that can be read as PDB or mmCIF.") from error
    return written.getvalue(), {f"chain {chain.id}": chain.id for chain in model if any(map(is_aa, chain))}
