"""The marking page inside a notebook, where its requests travel through the kernel."""

from typing import Any

import anywidget
import traitlets

from helpers.teaching.marking.page import page_html
from helpers.teaching.marking.requests import respond
from helpers.teaching.marking.sheet import Sheet


class MarkingWidget(anywidget.AnyWidget):
    # The page is in a frame of its own, so that its keys never reach JupyterLab's shortcuts.
    _esm = """
    export default { render({ model, el }) {
      const frame = document.createElement("iframe"), waiting = new Map();
      model.on("msg:custom", ({ number, response }) => waiting.get(number)?.(response));
      frame.ask = request => new Promise(resolve => {
        const number = Math.random().toString();
        waiting.set(number, response => { waiting.delete(number); resolve(response); });
        model.send({ number, request });
      });
      frame.title = "Marking";
      frame.style = "width: 100%; height: 80vh; border: 0";
      frame.srcdoc = model.get("page");
      el.append(frame);
    } }
    """
    page = traitlets.Unicode().tag(sync=True)

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(page=page_html(sheet))

        def answer(widget: Any, message: dict[str, Any], buffers: Any) -> None:
            self.send({"number": message["number"], "response": respond(sheet, message["request"])})

        self.on_msg(answer)

    def __repr__(self) -> str:
        return "The marking page. Run this cell in JupyterLab to see it."
