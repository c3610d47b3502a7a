"""Real JupyterLab, started by our own commands, in real Chromium."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request

import psutil
import pytest

from tests.support import BIN

TOKEN = "test"
PATIENCE_SECONDS = 120
CURRENT = "window.jupyterapp?.shell.currentWidget"
KERNEL_IS_IDLE = f"{CURRENT}?.sessionContext?.session?.kernel?.status === 'idle'"


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page
        browser.close()


class Lab:
    def __init__(self, page, home):
        self.page, self._home, self._servers = page, home, []
        self._set("notebook-extension/tracker", windowingMode="none")
        self._set("apputils-extension/notification", fetchNews="false", checkForUpdates=False)

    def _set(self, plugin, **settings):
        path = self._home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def start(self, *command, cwd=None, env=None):
        """Run a command that ends by taking JupyterLab's options, and wait until it serves."""
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --expose-app-in-browser
            --IdentityProvider.token={TOKEN} --LabApp.extension_manager=readonly""".split()
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": str(self._home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(self._home / "workspaces"),
        }
        folders |= env or {}
        arguments = [BIN / command[0], *map(str, command[1:]), *options]
        self._servers.append(
            psutil.Popen(arguments, cwd=cwd, env=os.environ | folders, stdin=subprocess.DEVNULL)
        )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return urllib.request.urlopen(f"{self.url}/api").close()
            except OSError:
                assert self._servers[-1].poll() is None and time.monotonic() < deadline
                time.sleep(0.2)

    def visit(self, path=""):
        self.page.goto(f"{self.url}/{path}?token={TOKEN}")

    def open_notebook(self, path=None):
        """Open a notebook, or else the page that the command starts on, and wait for its kernel."""
        self.visit(f"lab/tree/{path}" if path else "")
        if path:  # JupyterLab first restores the notebooks that were open before
            self.page.wait_for_function(f"{CURRENT}?.context?.path === {json.dumps(path)}")
        self.page.wait_for_function(KERNEL_IS_IDLE)

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def stop(self):
        for server in self._servers:
            if server.poll() is None:
                for process in [*server.children(recursive=True), server]:
                    process.kill()
            server.wait()


@pytest.fixture
def lab(page, tmp_path):
    lab = Lab(page, tmp_path / "jupyter")
    yield lab
    lab.stop()
