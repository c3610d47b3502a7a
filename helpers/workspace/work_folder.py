"""The student's `work/`: add what is new, bring in corrections, and say what changed."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from helpers.errors import UserError
from helpers.workspace import notebooks
from helpers.workspace.corrections import Correction, digest, fingerprints

RECORD = ".handed-out.json"
FORMAT = 1
NEWS = "what-changed.ipynb"
COPIES = "before-corrections"
# The record that version 0.1.0, which kept none, would have written.
FIRST_RECORD = Path(__file__).with_name("handed-out-0.1.0.json")
ADVICE = (
    "Your answers and your own cells are kept. In each notebook below, choose **Kernel › Restart "
    "Kernel and Run All Cells**, and read the parts that are named."
)


def entry(name: str, content: bytes) -> dict[str, Any]:
    """What the record holds of one file that was handed out."""
    notebook = notebooks.parse(content) if name.endswith(".ipynb") else None
    return {"digest": digest(content), "cells": fingerprints(notebook) if notebook else {}}


def refresh(work: Path, files: Mapping[str, bytes]) -> dict[str, list[str]]:
    """Bring `work` up to these files. Give what was corrected, in sentences for each file."""
    record, first = _read_record(work / RECORD), _read_record(FIRST_RECORD)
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
            news |= {name: said} if said else {}
        record[name] = entry(name, new)
    if news:
        _add_news(work, news, copies)
    _write(work / RECORD, json.dumps({"format": FORMAT, "files": record}).encode())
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


def _read_record(path: Path) -> dict[str, Any]:
    """Without a record nothing is lost: more cells are taken to be the student's own."""
    try:
        record = json.loads(path.read_bytes())
        version, files = record["format"], record["files"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if version > FORMAT:
        raise UserError(
            f"`{path.parent}` was last opened by a newer version of the course. Install that "
            "version. Nothing was changed."
        )
    return files


def _add_news(work: Path, news: dict[str, list[str]], copies: Path) -> None:
    lines = [f"# What changed on {datetime.now():%d %B %Y}", "", ADVICE]
    if copies.exists():
        lines += ["", f"Your files as they were are in `{copies.relative_to(work).as_posix()}`."]
    for name, sentences in sorted(news.items(), key=lambda item: item[0].startswith("course/")):
        title = f"[{name}]({quote(name)})" if name.endswith(".ipynb") else f"`{name}`"
        lines += ["", f"**{title}**", "", *(f"- {sentence}" for sentence in sentences)]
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
