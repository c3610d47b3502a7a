"""A handout for Colab: a wheel, and notebooks that install it and need no file beside them."""

import re
from collections.abc import Mapping

from helpers.errors import UserError
from helpers.teaching.distribution import links, package
from helpers.workspace import notebooks

# The address goes into a shell command, so it holds nothing that a shell would read.
ADDRESS = re.compile(r"(https?://[\w.-]+(:\d+)?(?=/|$)|/)[\w.~/%+@-]*", re.ASCII)
WEB_PAGE = re.compile(r"//(github\.com/.*/(blob|tree)/|(drive|docs)\.google\.com)")


def wheel_address(address: str) -> str:
    """From the address of the wheel, or of the folder that it will be in."""
    if not ADDRESS.fullmatch(address) or WEB_PAGE.search(address):
        raise UserError(
            f"pip cannot install from `{address}`. Give the address of a folder whose files "
            "download with no login and no preview page, such as `https://example.edu/stats`. It "
            "may hold no space and no `?`. No handout was made."
        )
    folder, _, name = address.rpartition("/")
    if not name.endswith(".whl"):
        folder = address.rstrip("/")
    elif name != package.WHEEL:
        raise UserError(
            f"pip needs the wheel to keep its name, `{package.WHEEL}`. Give the address of its "
            "folder. No handout was made."
        )
    return f"{folder}/{package.WHEEL}"


def files(pages: Mapping[str, bytes], address: str) -> dict[str, bytes]:
    install: dict[str, object] = {
        "cell_type": "code",
        "id": "install-the-course",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": f"# Run this cell first. It installs the course.\n%pip install --quiet {address}",
    }
    readme = package.templates.get_template("colab_readme.md").render()
    made = {package.WHEEL: package.wheel(pages), "README.md": readme.encode()}
    for name, content in pages.items():
        # In Colab a notebook has no neighbours to link to.
        notebook = notebooks.parse(links.reworded(name, content, lambda text, target: text))
        if name.endswith(".ipynb") and notebook:
            if any(cell["cell_type"] == "code" for cell in notebook["cells"]):
                notebook["cells"].insert(0, install)
            place = re.sub(r"^release/[^/]+/", "assignments/", re.sub("^course/", "lessons/", name))
            made[place] = notebooks.to_bytes(notebook)
    return made
