"""A 3D view of a structure."""

import py3Dmol

from deepepi_core.charts.style import GREY, PALETTE

HEIGHT = 420
_OFFLINE = "The 3D viewer could not be loaded. It needs an internet connection."


def chain_colours(chains: dict[str, str]) -> dict[str, str]:
    return {name: PALETTE[number % (len(PALETTE) - 1)] for number, name in enumerate(chains)}


def structure_html(pdb_text: str, chains: dict[str, str]) -> str:
    """Each TF's chains in its colour, and the rest in grey."""
    # py3Dmol writes the text into a script, so nothing in it may end that script.
    atoms = "\n".join(
        line for line in pdb_text.splitlines() if line.startswith(("ATOM", "HETATM", "HELIX", "SHEET", "TER"))
    )
    view = py3Dmol.view(width="100%", height=HEIGHT - 20)
    view.addModel(atoms.replace("<", " "), "pdb")
    view.setStyle({"cartoon": {"color": GREY}})
    for name, colour in chain_colours(chains).items():
        view.setStyle({"chain": [chain for chain in chains[name] if chain.isalnum()]}, {"cartoon": {"color": colour}})
    view.zoomTo()
    return view.write_html().replace(
        "3Dmol.js failed to load for some reason.  Please check your browser console for error messages.", _OFFLINE
    )
