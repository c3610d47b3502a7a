"""What the system refuses, in words."""

import errno
import re
from pathlib import Path

# A file is written under a hidden name first, and users know only its real one.
DRAFT = re.compile(r"^\.(.+)\.(part|old)$")
IN_USE, PATH_TOO_LONG = (32, 33), 206  # Windows' own codes


def in_words(error: OSError) -> str:
    named = error.filename2 or error.filename
    path = Path(*(DRAFT.sub(r"\1", part) for part in Path(str(named)).parts))
    file = f"`{path}`" if named else "a file"
    on_windows = getattr(error, "winerror", None)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full, so {file} could not be written. Make room, and run this again."
    if isinstance(error, PermissionError) or on_windows in IN_USE:
        return (
            f"The system does not let this command use {file}. If it is open in Excel or another "
            "program, close it. Otherwise check that you may read and change it. Then run this "
            "again."
        )
    if error.errno == errno.ENAMETOOLONG or on_windows == PATH_TOO_LONG:
        return f"The path of {file} is too long. Use a shorter name, or a folder nearer the top."
    return f"{error.strerror}: {file}" if named else str(error)
