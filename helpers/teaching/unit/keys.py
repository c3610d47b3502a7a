"""The files beside an assignment's notebook: its keys, and the files that it declares."""

from pathlib import Path

from helpers.checking import Assignment
from helpers.notebook import unit_files
from helpers.notebook.unit_files import PLACEHOLDER_ID, KeysFile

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
    return KeysFile(
        unit=folder.name,
        forms={name: key.form for name, key in keys.items()},
        data=data,
        keys={name: key for name, key in keys.items() if data[name].rows is None},
    )


def declared_files(assignment: Assignment, folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in assignment.files}


def for_students(assignment: Assignment, keys: KeysFile) -> dict[str, bytes]:
    return {unit_files.KEYS: keys.model_dump_json().encode() + b"\n"}


def for_grading(keys: KeysFile) -> dict[str, bytes]:
    """No key, and nothing that changes when a key is mended."""
    forms = {name: form.model_copy(update=UNJUDGED) for name, form in keys.forms.items()}
    keyless = keys.model_copy(update={"keys": {}, "forms": forms})
    return {unit_files.KEYS: keyless.model_dump_json().encode()}
