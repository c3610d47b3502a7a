"""What a report is made of."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from helpers.apa import Table, Text, text
from helpers.errors import UserError

DPI = 150
PANELS_IN_A_FIGURE = 12


@dataclass
class Picture:
    """A figure that is drawn only for the formats that show it."""

    title: str
    draw: Callable[[Any], object]
    note: str
    size: tuple[float, float] = (6.4, 3.4)
    number: int = 0
    _png: bytes = b""

    def png(self) -> bytes:
        from matplotlib.figure import Figure

        from helpers.plots.theme import themed

        if not self._png:
            with themed():
                figure, file = Figure(self.size), BytesIO()
                self.draw(figure)
                figure.savefig(file, format="png", dpi=DPI)
            self._png = file.getvalue()
        return self._png

    def full_note(self) -> Text:
        return text("*Note.* {}", self.note)


@dataclass
class Section:
    """One part of the report. `findings` are its sentences for the results paragraph."""

    title: str
    units: tuple[str, ...]
    blocks: list[Text | Table | Picture] = field(default_factory=list)
    findings: list[Text] = field(default_factory=list)

    def say(self, template: str, *values: object) -> None:
        self.blocks.append(text(template, *values))

    def find(self, template: str, *values: object) -> None:
        self.findings.append(text(template, *values))

    def conclude(self, finding: Text, *after: str) -> None:
        """Say a finding, and keep it for the results paragraph."""
        self.findings.append(finding)
        self.blocks.append(Text(" ").join([finding, *after]))

    def show(self, block: Table | Picture) -> None:
        self.blocks.append(block)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Where a statistic is undefined for this model, say why and go on with the report."""
        try:
            yield
        except UserError as error:
            self.say("{} cannot be given. {}", what, str(error).replace("`", ""))

    def pointer(self) -> str:
        return f"Explained in unit{'s' * (len(self.units) > 1)} {' and '.join(self.units)}."
