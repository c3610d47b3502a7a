"""An APA table: a number, a title, three rules and a note."""

from pathlib import Path

from helpers.apa import forms
from helpers.apa.grid import Grid
from helpers.apa.saving import destination, write_sealed


class Table(Grid):
    """A table that shows itself in a notebook, prints as text and saves as Word, HTML or LaTeX."""

    def html(self) -> str:
        return forms.html(self)

    def latex(self) -> str:
        """A `table` environment. It needs the booktabs package."""
        return forms.latex(self)

    def save(self, path: str | Path, *, overwrite: bool = False) -> Path:
        """Write the table to a file whose name ends in .docx, .html, .tex or .txt.

        It replaces an earlier table; but one that was edited, or any other file, only if asked.
        """
        path = destination(path, (".docx", ".html", ".tex", ".txt"), overwrite=overwrite)
        if path.suffix.lower() == ".docx":
            from helpers.apa import word

            document = word.new_document()
            word.add_table(document, self)
            write_sealed(path, [word.file_bytes(document)])
        else:
            write = {".html": forms.page, ".tex": forms.latex, ".txt": forms.plain}
            write_sealed(path, [f"{write[path.suffix.lower()](self)}\n".encode()])
        return path

    def __repr__(self) -> str:
        return forms.plain(self)

    def _repr_html_(self) -> str:
        return self.html()
