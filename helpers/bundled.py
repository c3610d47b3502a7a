"""Where the course's own files are: inside an installed wheel, or beside a checkout's package."""

from pathlib import Path

VERSION = "0.2.0"
PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent
DATA = ROOT / "data"
# The students' package has neither the sources nor `helpers.teaching`.
CAN_TEACH = (PACKAGE / "teaching").is_dir()
