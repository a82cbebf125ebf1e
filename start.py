"""Install what Underwater Signal Lab needs into .venv, then open the app or run the tests.

python start.py [options]         the app; --help lists the options
python start.py test [options]    the tests; the options are pytest's
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: Path) -> None:
    """Install the list, unless this same list has been installed already."""
    stamp = VENV / f"installed-{requirements.name}"
    if stamp.exists() and stamp.read_bytes() == requirements.read_bytes():
        return
    print(f"Installing {requirements.name}. The first time, this takes a few minutes.", flush=True)
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "-r", str(requirements)]):
        sys.exit("The installation failed; pip gave the reason above. Run this again to carry on.")
    stamp.write_bytes(requirements.read_bytes())


def main() -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"Underwater Signal Lab needs Python 3.11, 3.12 or 3.13. This is {sys.version.split()[0]}.")
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install(ROOT / "requirements.txt")
    if sys.argv[1:2] == ["test"]:
        install(ROOT / "requirements-dev.txt")
        return subprocess.call([str(PYTHON), "-m", "pytest", *sys.argv[2:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "uwcore", *sys.argv[1:]], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
