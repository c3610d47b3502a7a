import re

import pandas as pd
import pyreadstat
import pytest

from helpers import datasets
from helpers.bundled import DATA
from helpers.errors import UserError
from tests.support import shared

BUNDLED = {
    "profs": 62,
    "houses": 15,
    "anscombe": 11,
    "outliers": 15,
    "religion": 36,
    "endurance_reconstructed": 245,
    "faculty_reconstructed": 725,
}
PUBLIC = {
    "econmath": 814,
    "attend": 680,
    "meap01": 1823,
    "wage1": 526,
    "hprice2": 506,
    "discrim": 393,
    "mlb1": 353,
    "penguins": 333,
}
KINDS = {name: datasets.codebook(name).kind for name in datasets.names()}
FAIR = 'kind = "public"\npackage = "statsmodels"\nhash = "{}"\n[variables]\n{} = "Age (years)"'


@pytest.mark.parametrize(("name", "rows"), (BUNDLED | PUBLIC).items())
def test_set_has_its_documented_rows(name, rows):
    assert len(datasets.load(name)) == rows


@pytest.mark.parametrize("name", [name for name in KINDS if KINDS[name] != "downloaded"])
def test_every_column_has_a_label_and_every_code_a_meaning(name):
    frame = datasets.load(name)
    assert list(frame.attrs["labels"]) == list(frame)
    for column, variable in datasets.codebook(name).variables.items():
        if variable.codes:
            explained = {*variable.codes, *variable.codes.values()}
            assert set(frame[column].dropna().astype(str)) <= explained


@pytest.mark.parametrize("name", BUNDLED)
def test_sav_and_csv_and_codebook_agree(name):
    frame = datasets.load(name)
    text = pd.read_csv(DATA / f"{name}.csv")
    pd.testing.assert_frame_equal(frame.astype(text.dtypes), text, check_exact=True)
    about = pyreadstat.read_sav(DATA / f"{name}.sav", metadataonly=True)[1]
    assert about.column_names_to_labels == frame.attrs["labels"]


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_set_is_the_transcription(name):
    original = shared(f"ledger/data/{KINDS[name]}/{name}.csv")
    pd.testing.assert_frame_equal(pd.read_csv(DATA / f"{name}.csv"), pd.read_csv(original))


def test_profs_keeps_the_numeric_codes_of_the_text():
    profs = datasets.load("profs")
    assert set(profs.dtypes.astype(str)) == {"int64"}
    assert profs.iloc[0].tolist() == [4, 2, 8, 17, 34, 61863, 0]


def test_chains_are_named():
    chain = datasets.load("discrim")["chain"]
    assert list(chain.cat.categories) == ["Burger King", "KFC", "Roy Rogers", "Wendy's"]


def test_a_change_to_one_copy_reaches_no_other():
    first = datasets.load("profs")
    first.loc[0, "salary"] = 0
    first.attrs["labels"]["salary"] = "Changed"
    second = datasets.load("profs")
    assert (second.loc[0, "salary"], second.attrs["labels"]["salary"]) == (61863, "Salary ($)")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("prof", "Did you mean `profs`"), ("endurance", "only a reconstruction"), (None, "profs")],
)
def test_unknown_name_is_never_replaced_by_another(name, advice):
    with pytest.raises(UserError, match=advice):
        datasets.load(name)


def test_codebook_shows_kind_credit_and_codes():
    book = datasets.codebook("faculty_reconstructed")
    for shown in (repr(book), book._repr_html_()):
        assert all(text in shown for text in ["No row is a real person", "DeMaris", "1 = Yes"])


def test_one_file_adds_a_public_set_and_a_wrong_hash_gives_the_right_one(add_codebook):
    add_codebook("fair", FAIR.format("?", "age"))
    with pytest.raises(UserError, match="not the data") as refusal:
        datasets.load("fair")
    seen = re.search("[0-9a-f]{64}", str(refusal.value))[0]
    add_codebook("fair", FAIR.format(seen, "agee"))
    with pytest.raises(UserError, match="Did you mean `age`"):
        datasets.load("fair")
    add_codebook("fair", FAIR.format(seen, "age"))
    assert datasets.load("fair").shape == (6366, 1)
    assert "A &lt;title&gt;" in datasets.codebook("fair")._repr_html_()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("kind = public", "not a valid codebook"),
        ('kind = "printed"\ncolour = "red"', "colour"),
        ('kind = "mine"', "Use one of printed"),
        ('kind = "public"\n[variables]\nx = "X"', "needs `package`"),
        (FAIR.format("?", "x"), "has a set of that name"),
    ],
)
def test_faulty_codebook_names_its_fault(add_codebook, body, cause):
    add_codebook("faulty", body)
    with pytest.raises(UserError, match=cause):
        datasets.load("faulty")


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("name", [name for name in KINDS if KINDS[name] == "downloaded"])
def test_original_loads_from_a_mirror_and_reads_as_a_users_file(name, monkeypatch):
    mirror = shared("ledger/data")
    monkeypatch.setenv("REGCOURSE_DATA_MIRROR", str(mirror))
    path = mirror / "macquarie" / datasets.codebook(name).url.rpartition("/")[2]
    expected = pd.read_csv(path)
    pd.testing.assert_frame_equal(datasets.load(name), expected, check_exact=True)
    for column in expected.filter(like="Date"):
        expected[column] = pd.to_datetime(expected[column], format="%d/%m/%Y").dt.as_unit("us")
    pd.testing.assert_frame_equal(datasets.read(path), expected, check_exact=True)
