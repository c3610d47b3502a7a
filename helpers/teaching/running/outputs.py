"""Collect a cell's outputs from a kernel or file that is not trusted, within a budget."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError

from helpers.teaching.cells import joined
from helpers.teaching.running.job import CellRun

TEXT_PER_CELL = 50_000
OUTPUTS_PER_CELL = 200
# A graded cell has room of its own, so that earlier floods of output cannot cost a point.
GRADED_CELL_BYTES = 2_000_000
ERROR_TEXT = 2_000


class _Stream(BaseModel):
    name: str
    text: str


class _Display(BaseModel):
    data: dict[str, Any]
    metadata: dict[str, Any] = {}


class Budget:
    def __init__(self, size: float) -> None:
        self.left = size

    def take(self, size: int) -> bool:
        fits = size <= self.left
        self.left -= size * fits
        return fits


class Collector:
    def __init__(self, budget: Budget) -> None:
        self.run = CellRun()
        self._budget = budget
        self._text_left = TEXT_PER_CELL
        self._clear_next = False

    def receive(self, kind: Any, content: dict[str, Any]) -> None:
        """Take a kernel's message, or an output of a saved notebook, which has the same fields."""
        if kind == "clear_output":
            self._clear_next = True
            if not content.get("wait"):
                self._clear()
        elif kind == "error":
            self.fail(content)
        elif kind in ("stream", "display_data", "execute_result"):
            if self._clear_next:
                self._clear()
            try:
                self._add(kind, content)
            except (ValidationError, RecursionError):
                self.run.cut = True

    def fail(self, error: dict[str, Any]) -> None:
        """Note an exception. It is kept whatever the budget; its traceback, only in part."""
        lines = error.get("traceback")
        self.run.outputs[:] = [o for o in self.run.outputs if o["output_type"] != "error"]
        self.run.outputs.append(
            {
                "output_type": "error",
                "ename": _short(error.get("ename")),
                "evalue": _short(error.get("evalue")),
                "traceback": [_short(line) for line in lines[-6:]] if type(lines) is list else [],
            }
        )

    def _clear(self) -> None:
        self._budget.left += sum(map(_size, self.run.outputs))
        self.run.outputs.clear()
        self._text_left, self._clear_next = TEXT_PER_CELL, False

    def _add(self, kind: str, content: dict[str, Any]) -> None:
        outputs = self.run.outputs
        if kind == "stream":
            stream = _Stream.model_validate(content | {"text": joined(content.get("text"))})
            output: dict[str, Any] = {"name": stream.name, "text": stream.text[: self._text_left]}
            self._text_left -= len(output["text"])
            self.run.cut |= len(output["text"]) < len(stream.text)
            if not output["text"]:
                return
        else:
            shown = _Display.model_validate(content)
            data = {k: v if k.endswith("json") else joined(v) for k, v in shown.data.items()}
            output = {"data": data, "metadata": shown.metadata}
            output |= {"execution_count": None} if kind == "execute_result" else {}
        continues = kind == "stream" and outputs and outputs[-1].get("name") == output["name"]
        room = continues or len(outputs) < OUTPUTS_PER_CELL or kind == "execute_result"
        if not (room and self._budget.take(_size(output))):
            self.run.cut = True
        elif continues:
            outputs[-1]["text"] += output["text"]
        else:
            outputs.append({"output_type": kind} | output)


def _size(output: dict[str, Any]) -> int:
    return len(json.dumps(output))


def _short(text: Any) -> str:
    return str(text)[:ERROR_TEXT]
