"""`python -m helpers.workspace.unit_files UNIT`: fetch an assignment's data files in Colab."""

import shutil
import sys
from pathlib import Path

from helpers import bundled
from helpers.junk import files_in


def is_data(unit: str, name: str) -> bool:
    """The keys need no copy: `check` finds them in the package."""
    return name not in (f"{unit}.ipynb", "keys.json")


def copy_here(unit: str) -> None:
    for name, path in files_in(bundled.ROOT / "release" / unit):
        if is_data(unit, name) and not Path(name).exists():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, name)
            print(f"{name} is now beside this notebook.")


if __name__ == "__main__":
    copy_here(sys.argv[1])
