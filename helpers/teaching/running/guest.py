"""Runs inside a grading kernel, ahead of the student's first cell."""

import ast
import multiprocessing.context
import os
import threading
from numbers import Real
from typing import Any

import zmq
from IPython import get_ipython
from IPython.core.inputtransformer2 import TransformerManager
from IPython.utils.text import SList
from matplotlib.backends.backend_agg import FigureCanvasAgg

from helpers.teaching.running.job import SHELL_NOTICE, TEST_REPORT


def settle_in() -> None:
    """Let a cell go on past a shell command, `exit()` or the choice of a window for its plots."""
    shell: Any = get_ipython()
    shell.system = lambda *command, **options: print(SHELL_NOTICE)
    shell.getoutput = _shell_output
    shell.ask_exit = lambda: shell.payload_manager.write_payload({"source": "ask_exit"})
    enable_matplotlib = shell.enable_matplotlib
    shell.enable_matplotlib = lambda gui=None: enable_matplotlib("inline")
    FigureCanvasAgg.draw_idle = _lay_out_only  # type: ignore[method-assign, assignment]
    # A pool of threads asks for a lock between processes, which a confined kernel cannot make.
    context: Any = multiprocessing.context.BaseContext
    context.Lock = lambda self: threading.Lock()
    _keep_every_message(shell.kernel.iopub_thread)


def run_test(code: str) -> None:
    """Run a plain nbgrader test and report its last value, whatever the notebook's settings."""
    shell: Any = get_ipython()
    report = {"source": TEST_REPORT, "assertions": _assertions_work(shell)}
    shell.payload_manager.write_payload(report)
    tree = ast.parse(TransformerManager().transform_cell(code))
    last: Any = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<test>", "exec", optimize=0), shell.user_ns)
    value = last and eval(compile(ast.Expression(last.value), "<test>", "eval"), shell.user_ns)
    is_points = isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < 1e9
    ending = "passed" if value is None else float(value) if is_points else "unclear"
    shell.payload_manager.write_payload(report | {"ending": ending})


def _assertions_work(shell: Any) -> bool:
    try:
        tree = shell.transform_ast(ast.parse(shell.transform_cell("assert False")))
        exec(shell.compile(tree, "<test>", "exec"), {})
    except AssertionError:
        return True
    return False


def _shell_output(command: str, *arguments: Any, **options: Any) -> SList:
    if command.strip() in ("pwd", "cd"):
        return SList([os.getcwd()])  # noqa: PTH109
    print(SHELL_NOTICE)
    return SList([])


def _keep_every_message(sender: Any) -> None:
    """ZeroMQ drops what a busy grader is 1,000 messages behind on, a cell's end included."""
    sender.schedule(lambda: sender.socket.setsockopt(zmq.SNDHWM, 0))


def _lay_out_only(canvas: FigureCanvasAgg) -> None:
    """After each cell pyplot paints every figure for a window that a notebook does not have.

    Only the layout carries over to the picture that is then made for the output.
    """
    if (engine := canvas.figure.get_layout_engine()) and canvas.figure.axes:
        engine.execute(canvas.figure)
