"""The files beside an assignment's notebook: its keys, and the files that it declares."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from helpers.checking import Assignment
from helpers.errors import UserError
from helpers.notebook import unit_files
from helpers.notebook.keys_file import KEYS, KeysFile, Pool, read_keys
from helpers.notebook.unit_files import PLACEHOLDER_ID

UNJUDGED = {
    "decimals": 0,
    "whole": False,
    "points": 1,
    "hints": (),
    "within": (None, None),
    "pvalue": False,
}


def keys_file(assignment: Assignment, folder: Path) -> KeysFile:
    """The form of every question, and the keys of those on data that all students share."""
    data = assignment.data
    keys = {
        name: exercise.key(
            unit_files.data_for(data[name], folder, folder.name, PLACEHOLDER_ID),
            label=assignment.labels[name],
            with_mistakes=not data[name].rows,
        )
        for name, exercise in assignment.exercises.items()
    }
    dealt = next((spec for spec in data.values() if spec.rows and spec.is_file), None)
    return KeysFile(
        unit=folder.name,
        forms={name: key.form for name, key in keys.items()},
        data=data,
        keys={name: key for name, key in keys.items() if data[name].source and not data[name].rows},
        pool=Pool.of(unit_files.all_rows(dealt, folder)) if dealt else None,
        own_model=assignment.own_model,
    )


def declared_files(assignment: Assignment, folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in assignment.released_files}


def for_students(assignment: Assignment, keys: KeysFile) -> dict[str, bytes]:
    return {KEYS: _as_released(assignment, keys).stored()}


def release_is_current(assignment: Assignment, keys: KeysFile, release: Path) -> bool:
    """Whether the released `keys.json` says the same, in whichever version it is stored."""
    try:
        both = read_keys(release), _as_released(assignment, keys)
    except UserError:
        return False
    held, wanted = (file.model_copy(update={"keys": {}}).stored() for file in both)
    held_keys, wanted_keys = (file.model_dump()["keys"] for file in both)
    return held == wanted and alike(held_keys, wanted_keys)


def alike(held: Any, wanted: Any, slack: float = 0.0) -> bool:
    """Equal, but for what another computer's arithmetic changes: 1% of the precision asked."""
    if isinstance(held, dict) and isinstance(wanted, dict):
        if isinstance(wanted.get("tolerance"), float):
            slack = wanted["tolerance"] / 100
        elif "mistakes" in wanted and "form" in wanted and (decimals := wanted["form"]["decimals"]):
            slack = 10.0**-decimals / 100
        return held.keys() == wanted.keys() and all(alike(held[k], wanted[k], slack) for k in held)
    if isinstance(held, list | tuple) and isinstance(wanted, list | tuple):
        return len(held) == len(wanted) and all(map(partial(alike, slack=slack), held, wanted))
    if isinstance(held, float) and isinstance(wanted, float):
        return math.isclose(held, wanted, abs_tol=slack) or repr(held) == repr(wanted)  # NaN
    return bool(held == wanted)


def remarks(assignment: Assignment) -> list[str]:
    """What the instructor should know about the data that a release gives out."""
    limited = {spec.source for spec in assignment.data.values() if spec.columns}
    return [
        f"Students get the whole of `{name}`, not only part B's `columns`, because part A or "
        "`files=` names it too. If it holds anything private, give those a file of their own."
        for name in assignment.released_files
        if name in limited
    ]


def _as_released(assignment: Assignment, keys: KeysFile) -> KeysFile:
    kept = keys.keys if assignment.release_keys else {}
    forms = keys.forms
    if not assignment.release_hints:
        forms = {name: form.model_copy(update={"hints": ()}) for name, form in forms.items()}
        kept = {name: key.model_copy(update={"form": forms[name]}) for name, key in kept.items()}
    return keys.model_copy(update={"keys": kept, "forms": forms})


def for_grading(keys: KeysFile) -> dict[str, bytes]:
    """No key, and nothing that changes when a key is mended."""
    forms = {name: form.model_copy(update=UNJUDGED) for name, form in keys.forms.items()}
    keyless = keys.model_copy(update={"keys": {}, "forms": forms})
    if keyless.pool or any(spec.by for spec in keyless.data.values()):
        return {KEYS: keyless.stored()}
    # Version 1 is enough here. A stored run is used again only while these bytes stay the same.
    newer: Any = {"pool": True, "own_model": True, "data": {"__all__": {"by"}}}
    return {KEYS: keyless.model_copy(update={"format": 1}).model_dump_json(exclude=newer).encode()}
