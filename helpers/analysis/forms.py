"""A report as plain text, HTML and Word."""

import textwrap
from base64 import b64encode
from collections.abc import Sequence

from helpers.analysis.parts import Picture, Section
from helpers.apa import Table, Text, forms, paper
from helpers.messages import NO_MATH

_LINE = 88
_STYLE = """
body { font: 17px/1.5 "Times New Roman", "Liberation Serif", serif; color: #111; background: #fff;
       max-width: 46em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.6em; line-height: 1.2; }
h2 { font-size: 1.2em; margin: 1.8em 0 0; break-after: avoid; }
nav ol { columns: 2 18em; }
nav a { color: #005a8d; text-decoration: none; }
h2 + p { break-after: avoid; }
figure { break-inside: avoid; }
p { overflow-wrap: anywhere; }
@media print {
  nav { display: none; }
  body { font-size: 11pt; max-width: none; margin: 0; padding: 0; }
  img { max-height: 19cm; object-fit: contain; object-position: left; }
}
"""


def plain(title: Text, facts: Sequence[Text], sections: Sequence[Section]) -> str:
    parts = [title, "\n".join(facts)]
    for section in sections:
        heading = Text(section.title)
        parts.append(f"\n{heading}\n{'=' * len(heading)}\n{section.pointer()}")
        for block in section.blocks:
            if isinstance(block, Picture):
                parts.append(
                    f"[Figure {block.number}, in the HTML or Word report: {Text(block.title)}]"
                )
            elif isinstance(block, Table):
                parts += map(forms.plain, paper.parts(block))
            else:
                parts.append(textwrap.fill(block, _LINE, break_on_hyphens=False))
    return "\n\n".join(parts)


def fragment(
    title: Text, facts: Sequence[Text], sections: Sequence[Section], contents: str = ""
) -> str:
    parts = [
        f"<h1>{title.html()}</h1>",
        f"<p>{'<br>'.join(fact.html() for fact in facts)}</p>",
        contents,
    ]
    for place, section in enumerate(sections, start=1):
        parts.append(f'<h2 id="part-{place}">{Text(section.title).html()}</h2>')
        parts.append(f'<p style="margin-top:0;font-size:.85em;opacity:.75">{section.pointer()}</p>')
        parts += map(_html_block, section.blocks)
    return f'<div class="{NO_MATH}">\n' + "\n".join(parts) + "\n</div>"


def page(title: Text, facts: Sequence[Text], sections: Sequence[Section]) -> str:
    """One HTML file that needs no other."""
    links = "".join(
        f'<li><a href="#part-{place}">{Text(section.title).html()}</a></li>'
        for place, section in enumerate(sections, start=1)
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title.html()}</title><style>{_STYLE}{forms.PRINT_STYLE}</style></head>\n"
        f"<body>{fragment(title, facts, sections, f'<nav><ol>{links}</ol></nav>')}</body></html>\n"
    )


def _html_block(block: Text | Table | Picture) -> str:
    if isinstance(block, Table):
        return "".join(map(forms.html, paper.parts(block)))
    if isinstance(block, Text):
        return f"<p>{block.html()}</p>"
    title = Text(block.title).html()
    return (
        f'<figure style="margin:1em 0"><figcaption><b>Figure {block.number}</b>'
        f"<br><i>{title}</i></figcaption>"
        f'<img alt="{title}" style="width:100%;max-width:44em;margin-top:.4em" '
        f'src="data:image/png;base64,{b64encode(block.png()).decode()}">'
        f'<p style="margin:0;font-size:.9em">{block.full_note().html()}</p></figure>'
    )


def word_file(title: Text, facts: Sequence[Text], sections: Sequence[Section]) -> bytes:
    from helpers.apa import word

    document = word.new_document()
    word.add_paragraph(document, title, "Title")
    for fact in facts:
        word.add_paragraph(document, fact, "Table Stub")
    for section in sections:
        word.add_paragraph(document, section.title, "Heading 1")
        word.add_paragraph(document, section.pointer(), "Pointer")
        for block in section.blocks:
            if isinstance(block, Table):
                word.add_table(document, block)
            elif isinstance(block, Picture):
                word.add_figure(document, block.number, block.title, block.png(), block.full_note())
            else:
                word.add_paragraph(document, block)
    return word.file_bytes(document)
