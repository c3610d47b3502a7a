"""The student's `work/`: add what is new, bring in corrections, and say what changed."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from helpers.errors import UserError
from helpers.workspace import notebooks
from helpers.workspace.corrections import Correction, digest, fingerprints

START_PAGE = "course/00-start.ipynb"
RECORD = ".handed-out.json"
FORMAT = 1
NEWS = "what-changed.ipynb"
COPIES = "before-corrections"
# The record that version 0.1.0, which kept none, would have written.
FIRST_RECORD = Path(__file__).with_name("handed-out-0.1.0.json")
# The same for an instructor's own and edited pages. It comes with their handout.
OWN_FIRST_RECORD = "course/handed-out-0.1.0.json"
ADVICE = (
    "The course has been corrected. Your answers and your own cells are kept. If you have worked "
    "on a notebook below, read the parts that are named, and choose **Kernel › Restart Kernel and "
    f"Run All Cells**. Then go on from [the start page]({START_PAGE})."
)


def entry(name: str, content: bytes) -> dict[str, Any]:
    """What the record holds of one file that was handed out."""
    notebook = notebooks.parse(content) if name.endswith(".ipynb") else None
    return {"digest": digest(content), "cells": fingerprints(notebook) if notebook else {}}


def record_bytes(entries: Mapping[str, dict[str, Any]]) -> bytes:
    return json.dumps({"format": FORMAT, "files": entries}).encode()


def refresh(work: Path, files: Mapping[str, bytes]) -> dict[str, list[str]]:
    """Bring `work` up to these files. Give what was corrected, in sentences for each file."""
    files = dict(files)
    first = _first_record(files.pop(OWN_FIRST_RECORD, b""))
    record = _read_record((work / RECORD).read_bytes() if (work / RECORD).exists() else b"")
    copies = work / COPIES / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    news: dict[str, list[str]] = {}
    for name, new in files.items():
        path, last = work / name, record.get(name)
        if not path.exists():
            _write(path, new)
        elif last and last["digest"] == digest(new):
            continue
        elif (mine := path.read_bytes()) != new:
            given = last or first.get(name) or {"digest": "", "cells": {}}
            content, said = _corrected(name, new, mine, given, certain=last is not None)
            if digest(mine) != given["digest"] and said:
                _write(copies / name, mine)
            _write(path, content)
            for sentence in said:
                news.setdefault(_subject(name), []).append(sentence)
        record[name] = entry(name, new)
    if news:
        begun = [name for name in news if _written_in(work / name, record.get(name))]
        _add_news(work, news, begun, copies)
    _write(work / RECORD, record_bytes(record))
    return news


def _corrected(
    name: str, new: bytes, mine: bytes, given: dict[str, Any], *, certain: bool
) -> tuple[bytes, list[str]]:
    if name.endswith("/keys.json"):
        return new, ["The checks or the hints have changed."]
    fresh, own = notebooks.parse(new), notebooks.parse(mine)
    if not (name.endswith(".ipynb") and fresh and own):
        return new, ["Replaced by the new version."]
    correction = Correction(given["cells"], certain)
    merged = correction.apply(fresh, own)
    said = [f"{what}: {'; '.join(where)}" for what, where in correction.changes.items()]
    return notebooks.to_bytes(merged), said


def _first_record(instructors: bytes) -> dict[str, Any]:
    """A student may have a page as it was before the instructor's edits, or after them."""
    record = _read_record(FIRST_RECORD.read_bytes())
    for name, edited in _read_record(instructors).items():
        before = record.get(name, edited)["cells"]
        replaced = {f"{at} unedited": mark for at, mark in before.items()}
        record[name] = edited | {"cells": before | replaced | edited["cells"]}
    return record


def _read_record(content: bytes) -> dict[str, Any]:
    """Without a record nothing is lost: more cells are taken to be the student's own."""
    try:
        record = json.loads(content)
        version, files = record["format"], record["files"]
    except (ValueError, KeyError, TypeError):
        return {}
    if version > FORMAT:
        raise UserError(
            "This folder was last used with a newer version of the course. Install that version. "
            "Nothing was changed."
        )
    return files


def _subject(name: str) -> str:
    """To a student, the keys are part of the assignment's notebook."""
    return re.sub(r"^release/([^/]+)/keys\.json$", r"release/\1/\1.ipynb", name)


def _written_in(path: Path, given: dict[str, Any] | None) -> bool:
    notebook = notebooks.parse(path.read_bytes()) if given and given["cells"] else None
    return not (given and notebook) or fingerprints(notebook) != given["cells"]


def _add_news(work: Path, news: dict[str, list[str]], begun: list[str], copies: Path) -> None:
    lines = [f"# What changed on {datetime.now():%d %B %Y}", "", ADVICE]
    if copies.exists():
        lines += ["", f"Your files as they were are in `{copies.relative_to(work).as_posix()}`."]
    others = [name for name in news if name not in begun]
    groups = {"Files that you have worked on": begun, "Other files": others}
    for heading, names in groups.items():
        lines += ["", f"## {heading}", ""] if names else []
        for name in sorted(names, key=lambda name: name.startswith("course/")):
            lines += [f"- [{name}]({quote(name)})", *(f"  - {sentence}" for sentence in news[name])]
    path = work / NEWS
    page = (path.exists() and notebooks.parse(path.read_bytes())) or notebooks.new_notebook([])
    page["cells"].insert(0, notebooks.text_cell(f"news-{len(page['cells'])}", "\n".join(lines)))
    _write(path, notebooks.to_bytes(page))


def _write(path: Path, content: bytes) -> None:
    """An interrupted write leaves the old file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)
