import hashlib

import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from helpers.errors import UserError

TEN = pd.DataFrame({"row": range(10), "group": pd.Categorical(list("abcdefghij"))})


def dealt(frame=TEN, unit="05-f-tests", student_id="zoë", rows=4):
    return datasets.deal(frame, unit=unit, student_id=student_id, rows=rows)


@pytest.mark.parametrize("student_id", ["zoë", " ZOË\n", "Zoe\u0308"])
def test_sample_is_the_one_that_sha256sum_gives(student_id):
    sample = dealt(student_id=student_id)
    assert sample["row"].tolist() == [0, 1, 4, 7]
    assert sample.index.tolist() == [0, 1, 2, 3]
    assert list(sample["group"].cat.categories) == sample["group"].tolist()


def test_sample_keeps_labels_and_changes_with_unit_and_student():
    profs = datasets.load("profs")
    samples = [dealt(profs, unit, student, 30) for unit in "uv" for student in "ab"]
    assert len({datasets.fingerprint(sample) for sample in samples}) == 4
    assert samples[0].attrs["labels"]["salary"] == "Salary ($)"


def test_every_row_is_dealt_about_equally_often():
    counts = np.bincount(np.concatenate([dealt(student_id=str(i))["row"] for i in range(300)]))
    assert np.abs(counts - 120).max() < 4 * np.sqrt(300 * 0.4 * 0.6)


@pytest.mark.parametrize(("frame", "rows"), [(TEN, 0), (TEN, 11), (pd.concat([TEN, TEN]), 4)])
def test_impossible_sample_is_refused(frame, rows):
    with pytest.raises(UserError):
        dealt(frame, rows=rows)


def test_fingerprint_ignores_storage_and_the_last_bits():
    frame = pd.DataFrame({"n": [0, 2, 3], "x": [0.1, np.nan, np.log(3)], "g": ["a", None, "b"]})
    for other in [
        frame.astype({"n": float, "g": "category"}).set_axis([7, 8, 9]),
        frame.astype({"n": "Int8", "x": "Float64", "g": object}),
        frame.astype({"n": "category", "x": object}),
        frame.assign(n=[-0.0, 2, 3], x=np.nextafter(frame["x"], 9)),
    ]:
        assert datasets.fingerprint(other) == datasets.fingerprint(frame)


def test_fingerprint_sees_every_change():
    frame = pd.DataFrame({"n": [10**12, 2], "x": [0.5, np.nan], "g": ["a", "b"]})
    frames = [
        frame,
        frame.iloc[::-1],
        frame.rename(columns={"n": "m"}),
        frame.assign(n=[10**12 + 1, 2]),
        frame.assign(x=[0.50000001, np.nan]),
        frame.assign(x=[np.nan, 0.5]),
        frame.assign(g=["ab", ""]),
    ]
    assert len(set(map(datasets.fingerprint, frames))) == len(frames)


def test_clusters_are_dealt_whole():
    frame = pd.DataFrame({"school": [1, 2, 3, 4, 5] * 4, "pupil": range(20)})
    sample = datasets.deal(frame, unit="u", student_id="s", rows=2, by="school")
    tickets = {n: hashlib.sha256(f"u\ns\n{n}".encode()).digest() for n in range(1, 6)}
    assert sample.school.value_counts().to_dict() == dict.fromkeys(
        sorted(tickets, key=tickets.get)[:2], 4
    )
