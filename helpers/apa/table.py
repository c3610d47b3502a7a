"""An APA table: a number, a title, three rules and a note."""

from pathlib import Path

from helpers.apa import forms
from helpers.apa.grid import Grid
from helpers.apa.saving import destination, writing


class Table(Grid):
    """A table that shows itself in a notebook, prints as text and saves as Word, HTML or LaTeX."""

    def html(self) -> str:
        return forms.html(self)

    def latex(self) -> str:
        """A `table` environment. It needs the booktabs package."""
        return forms.latex(self)

    def save(self, path: str | Path) -> Path:
        """Write the table to a file whose name ends in .docx, .html, .tex or .txt."""
        path = destination(path, (".docx", ".html", ".tex", ".txt"))
        with writing(path):
            if path.suffix.lower() == ".docx":
                from helpers.apa import word

                document = word.new_document()
                word.add_table(document, self)
                document.save(str(path))
            else:
                write = {".html": forms.page, ".tex": forms.latex, ".txt": forms.plain}
                path.write_text(write[path.suffix.lower()](self) + "\n", encoding="utf-8")
        return path

    def __repr__(self) -> str:
        return forms.plain(self)

    def _repr_html_(self) -> str:
        return self.html()
