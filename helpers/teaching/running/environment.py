"""The environment of a grading kernel, which holds none of the instructor's variables."""

import os
from pathlib import Path

from platformdirs import user_cache_path

FAILURE = "failure.txt"  # in its scratch folder, a kernel says why it could not start
PASSED_ON = (
    "PATH",
    "LANG",
    "LC_ALL",
    "TZ",
    "SYSTEMROOT",
    "LD_LIBRARY_PATH",
    "PYTHONPYCACHEPREFIX",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
# One kernel takes one core, and a process with threads cannot safely be forked.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
FIXED = {
    **ONE_THREAD,
    **dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student"),
    "MALLOC_ARENA_MAX": "2",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
    "REGCOURSE_GRADER": "1",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
}


def clean_environment(home: Path) -> dict[str, str]:
    passed = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    own = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR")
    return passed | FIXED | dict.fromkeys(own, str(home))


def font_cache() -> dict[str, str]:
    """Where matplotlib keeps its list of fonts, which takes seconds to make."""
    return {"MPLCONFIGDIR": str(user_cache_path("regcourse") / "matplotlib")}
