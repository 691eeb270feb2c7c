"""Set DeepEPI up in .venv, then start the app (`python run.py`) or run the tests (`python run.py test`)."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Installs again only when the dependencies have changed, so later starts need no network."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed{extras}.toml"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing DeepEPI's libraries. This happens once, and takes a few minutes.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above. DeepEPI is tested on Python 3.11 to 3.13.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install("[dev]" if testing else "")
    command = ["pytest", *arguments[1:]] if testing else ["deepepi_core", "app", *arguments]
    try:
        return subprocess.call([str(PYTHON), "-m", *command], cwd=ROOT)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
