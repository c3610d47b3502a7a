"""Figures that a screen reader can read."""

from base64 import b64encode
from html import escape
from io import BytesIO

import matplotlib.pyplot as plt
from IPython.display import display

from helpers.errors import UserError


def describe(text: str) -> None:
    """Show the figure that this cell drew, with `text` for readers who cannot see it."""
    if not plt.get_fignums():
        raise UserError("There is no figure to describe. Draw it first, in the same cell.")
    figure, file = plt.gcf(), BytesIO()
    figure.savefig(file, format="png", bbox_inches="tight")
    plt.close(figure)
    picture = b64encode(file.getvalue()).decode()
    # JupyterLab gives a plain PNG output no alt text, so the picture is also sent as HTML.
    html = (
        f'<img alt="{escape(text)}" style="max-width:100%" src="data:image/png;base64,{picture}">'
    )
    forms = {"text/html": html, "image/png": picture, "text/plain": text}
    display(forms, raw=True, metadata={"image/png": {"alt": text}})
