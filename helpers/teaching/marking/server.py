"""`regcourse mark`: a Jupyter server with nothing on it but the marking page.

Jupyter listens on the loopback address, asks for its token, and checks each request's origin.
"""

import tempfile
from collections.abc import Sequence
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from jupyterlab.labapp import LabApp
from tornado import web

from helpers.teaching.marking.page import page_html
from helpers.teaching.marking.requests import respond
from helpers.teaching.marking.sheet import Sheet

# Not JupyterLab's, so that it is usually free again after a restart and an open page finds it.
PORT = 8642


class PageHandler(JupyterHandler):
    def initialize(self, sheet: Sheet) -> None:
        self.sheet = sheet

    @web.authenticated
    def get(self) -> None:
        self.finish(page_html(self.sheet, xsrf=self.xsrf_token.decode()))

    @web.authenticated
    def post(self) -> None:
        self.finish(respond(self.sheet, self.get_json_body() or {}))


class MarkingServer(ServerApp):
    default_services = ("api", "auth", "security")  # type: ignore[assignment]
    flags = LabApp.flags  # the server's, and some that do nothing here

    def load_config_file(self, *arguments: Any, **options: Any) -> None:
        """Settings that were meant for JupyterLab could open the page to the network."""

    def _handle_sigint(self, sig: Any, frame: Any) -> None:
        self._signal_stop(sig, frame)  # no kernel is lost, so there is nothing to confirm


def serve(sheet: Sheet, options: Sequence[str]) -> None:
    """Serve until Ctrl+C."""
    with tempfile.TemporaryDirectory() as empty:
        server = MarkingServer.instance(
            port=PORT, open_browser=True, allow_root=True, root_dir=empty, default_url="/mark"
        )
        server.log_level = "CRITICAL"  # which leaves the address to open, and why it stops
        server.initialize(list(options), find_extensions=False)
        page = url_path_join(server.base_url, "mark")
        server.web_app.add_handlers(".*", [(page, PageHandler, {"sheet": sheet})])
        server.start()
