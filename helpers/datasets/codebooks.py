"""What each data set is: one small TOML file per set, in `data/codebooks/`."""

import tomllib
from dataclasses import dataclass, field
from html import escape

from helpers.bundled import DATA
from helpers.errors import UserError, did_you_mean
from helpers.messages import NO_MATH

FOLDER = DATA / "codebooks"
KINDS = {
    "printed": "Printed in a source text, and bundled with the course.",
    "reconstructed": (
        "Reconstructed: synthetic rows made to give the statistics that a text prints. "
        "No row is a real person, and any other pattern in them is an artefact."
    ),
    "simulated": "Simulated for this course, and bundled with it. No row is a real person.",
    "public": "Public data, loaded from an installed package.",
    "downloaded": "Downloaded once from its authors' repository.",
}
_NEEDS = {"public": ("package", "hash"), "downloaded": ("url", "hash")}
_LEFT = 'style="text-align: left"'


@dataclass(frozen=True)
class Variable:
    """A column: its label, fit for an axis, and what its codes mean."""

    label: str
    codes: dict[str, str] = field(default_factory=dict)
    category: bool = False
    note: str = ""

    @property
    def details(self) -> str:
        """The codes as a reader meets them in the loaded data, and the note."""
        decoded = self.category and all(code.isdigit() for code in self.codes)
        codes = [name if decoded else f"{code} = {name}" for code, name in self.codes.items()]
        return ". ".join(filter(None, ["; ".join(codes), self.note]))


@dataclass(frozen=True, repr=False, kw_only=True)
class Codebook:
    """A data set's origin, credit and variables."""

    name: str
    title: str
    kind: str
    source: str
    credit: str
    variables: dict[str, Variable]
    note: str = ""
    package: str = ""
    url: str = ""
    hash: str = ""
    required: list[str] = field(default_factory=list)

    @property
    def labels(self) -> dict[str, str]:
        return {name: variable.label for name, variable in self.variables.items()}

    def _facts(self) -> dict[str, str]:
        kept = f"Only those with a value for {', '.join(self.required)}." if self.required else ""
        facts = {
            "Kind": KINDS[self.kind],
            "Source": self.source,
            "Credit": self.credit,
            "Rows": kept,
            "Note": self.note,
        }
        return {heading: text for heading, text in facts.items() if text}

    def __repr__(self) -> str:
        width = max(map(len, self.variables))
        facts = [f"{heading}: {text}" for heading, text in self._facts().items()]
        rows = [
            f"  {name:<{width}}  {v.label}" + (f" [{v.details}]" if v.details else "")
            for name, v in self.variables.items()
        ]
        return "\n".join([f"{self.name}: {self.title}", *facts, "", *rows])

    def _repr_html_(self) -> str:
        has_details = any(variable.details for variable in self.variables.values())
        headings = ["Variable", "Meaning"] + ["Codes and notes"] * has_details
        head = "".join(f"<th {_LEFT}>{heading}</th>" for heading in headings)
        body = ""
        for name, variable in self.variables.items():
            cells = [f"<code>{escape(name)}</code>", escape(variable.label)]
            cells += [escape(variable.details)] * has_details
            body += "<tr>" + "".join(f"<td {_LEFT}>{cell}</td>" for cell in cells) + "</tr>"
        facts = "<br>".join(f"<b>{key}.</b> {escape(text)}" for key, text in self._facts().items())
        return (
            f'<div class="{NO_MATH}">'
            f"<p><b>{escape(self.title)}</b> (<code>{escape(self.name)}</code>)</p><p>{facts}</p>"
            f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table></div>"
        )


def names() -> list[str]:
    """The name of every data set that `load` knows."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def codebook(name: str) -> Codebook:
    """Describe a data set: where it comes from, whom to credit, and what each variable means."""
    known = names()
    if name not in known:
        suggestion = did_you_mean(str(name), known)
        if f"{name}_reconstructed" in known:
            suggestion = f" The course has only a reconstruction, `{name}_reconstructed`."
        raise UserError(
            f"There is no data set `{name}`.{suggestion} The sets are {', '.join(known)}. "
            "For a file of your own, use `datasets.read`."
        )
    path = FOLDER / f"{name}.toml"
    try:
        entries = tomllib.loads(path.read_text(encoding="utf-8"))
        entries["variables"] = {
            column: Variable(entry) if isinstance(entry, str) else Variable(**entry)
            for column, entry in entries.get("variables", {}).items()
        }
        book = Codebook(name=name, **entries)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise UserError(f"`{path}` is not a valid codebook: {error}. See docs/data.md.") from error
    if book.kind not in KINDS:
        raise UserError(f"`kind` in `{path}` is `{book.kind}`. Use one of {', '.join(KINDS)}.")
    for key in ("variables", *_NEEDS.get(book.kind, ())):
        if not getattr(book, key):
            raise UserError(f"`{path}` needs `{key}`. See docs/data.md.")
    return book
