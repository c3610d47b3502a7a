"""APA paragraphs, tables and figures in a Word document."""

from io import BytesIO
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from helpers.apa import paper
from helpers.apa.grid import Grid
from helpers.apa.saving import SEAL_BYTES
from helpers.apa.styled import Run, Text

_FONT = "Times New Roman"


def new_document() -> Document:
    """An empty document in black Times New Roman with one-inch margins."""
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    styles = document.styles
    for name, size in {"Normal": 12, "Title": 16, "Heading 1": 13}.items():
        style = styles[name]
        # The template's theme fonts and coloured rule would override what is set here.
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size = _FONT, Pt(size)
        style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), name != "Normal"
        style.paragraph_format.space_after = Pt(8)
    for name in ("Table Title", "Table Note", "Table Stub", "Table Number", "Pointer"):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = styles["Normal"]
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
        style.paragraph_format.line_spacing = 1
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    # A blank cell takes its height from the style; the words in the others carry their own size.
    styles["Table Number"].font.size = Pt(paper.SMALLEST_UNSPLIT)
    title = styles["Table Title"].paragraph_format
    title.keep_with_next = title.keep_together = True
    title.space_before, title.space_after, title.line_spacing = Pt(10), Pt(4), 1.2
    styles["Table Note"].font.size = Pt(10)
    styles["Table Note"].paragraph_format.space_after = Pt(14)
    styles["Table Note"].paragraph_format.keep_together = True
    pointer = styles["Pointer"]
    pointer.font.size, pointer.font.color.rgb = Pt(9), RGBColor(85, 85, 85)
    pointer.paragraph_format.keep_with_next, pointer.paragraph_format.space_after = True, Pt(6)
    styles["Heading 1"].paragraph_format.space_after = Pt(0)
    return document


def file_bytes(document: Document) -> bytes:
    """The document's zip file, which ends by announcing a comment of the length of a seal."""
    document.save(file := BytesIO())
    return file.getvalue()[:-2] + SEAL_BYTES.to_bytes(2, "little")


def add_paragraph(document: Document, words: str, style: str | None = None) -> Paragraph:
    return _write(document.add_paragraph(style=style), words)


def add_table(document: Document, table: Grid) -> None:
    """Add a table. One that is too wide for the page continues, with its stubs, in another."""
    for part in paper.parts(table):
        _add_whole_table(document, part)


def _add_whole_table(document: Document, table: Grid) -> None:
    _add_title(document, f"Table {table.number}" if table.number else "", table.title)
    header, body = [Text(name) for name in table.columns], table.aligned()
    size, widths = paper.fit_to_page(table)
    spanners = [[name, *[Text()] * (count - 1)] for name, count in table.spans()]
    head = [[name for span in spanners for name in span], header] if spanners else [header]
    indents = [0] * len(head) + [row.indent for row in table.rows]
    grid = document.add_table(0, len(header))
    grid.autofit = False
    _narrow_cell_margins(grid)
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt(width)
    stub_style, number_style = (document.styles[f"Table {name}"] for name in ("Stub", "Number"))
    for place, (line, indent) in enumerate(zip(head + body, indents, strict=True)):
        row = grid.add_row()
        flags = row._tr.get_or_add_trPr()
        flags.append(OxmlElement("w:cantSplit"))
        if place < len(head):
            flags.append(OxmlElement("w:tblHeader"))
        for column, (cell, words) in enumerate(zip(row.cells, line, strict=True)):
            paragraph = _write(cell.paragraphs[0], words, size)
            # Setting `paragraph.style` would search the styles again for every cell.
            paragraph._p.style = (number_style if column else stub_style).style_id
            paragraph.paragraph_format.keep_with_next = len(body) <= paper.LONGEST_UNBROKEN_TABLE
            if indent and not column:
                paragraph.paragraph_format.left_indent = Pt(size * indent)
    _draw_rules(grid, table, len(head))
    add_paragraph(document, table.full_note(), "Table Note")


def add_figure(document: Document, number: int, title: str, png: bytes, note: str) -> None:
    # In one paragraph with its title, a figure cannot be parted from it by a page break.
    paragraph = _add_title(document, f"Figure {number}", title)
    picture = paragraph.add_run("\n").add_picture(BytesIO(png))
    shrink = min(1, Pt(paper.TEXT_WIDTH) / picture.width)
    picture.width, picture.height = (
        Emu(int(side * shrink)) for side in (picture.width, picture.height)
    )
    picture._inline.docPr.set("descr", str(Text(title)))
    add_paragraph(document, note, "Table Note")


def _write(paragraph: Paragraph, words: str, size: int | None = None) -> Paragraph:
    for piece in Text(words).runs or [Run(" ")]:
        run = paragraph.add_run(piece.text)
        if piece.italic:
            run.italic = True
        if size:
            run.font.size = Pt(size)
    return paragraph


def _add_title(document: Document, number: str, title: str) -> Paragraph:
    paragraph = document.add_paragraph(style="Table Title")
    if number:
        paragraph.add_run(f"{Text(number)}\n").bold = True
    paragraph.add_run(Text(title)).italic = True
    return paragraph


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _narrow_cell_margins(grid: Any) -> None:
    margins = _element("tblCellMar")
    margins.extend(_element(side, w="60", type="dxa") for side in ("left", "right"))
    # Word wants a table's properties in the order of its schema.
    grid._tbl.tblPr.insert_element_before(margins, "w:tblLook")


def _draw_rules(grid: Any, table: Grid, head_rows: int) -> None:
    def rule(cell: Any, *sides: str) -> None:
        borders = _element("tcBorders")
        borders.extend(_element(side, val="single", sz="6", color="000000") for side in sides)
        cell._tc.get_or_add_tcPr().append(borders)

    top, start = grid.rows[0].cells, 0
    for name, count in table.spans():
        cell = top[start].merge(top[start + count - 1]) if count > 1 else top[start]
        for extra in cell.paragraphs[1:]:
            cell._tc.remove(extra._p)
        rule(cell, *(("top", "bottom") if name else ("top",)))
        start += count
    for cell in grid.rows[head_rows - 1].cells:
        rule(cell, *(("bottom",) if table.spanners else ("top", "bottom")))
    for cell in grid.rows[-1].cells:
        rule(cell, "bottom")
