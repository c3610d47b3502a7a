"""One student's attempts at one unit. Each is stored once and never changed.

In `submitted/<student>/<unit>/`, the hidden `.attempts/` holds each attempt's files under the
digest of their content, and a receipt for each time that they came. The visible files are a copy of
the attempt that counts. Files that someone else puts there become a new attempt, and deleting all
the visible files takes that attempt out.
"""

import shutil
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from helpers.teaching import storage, uploads
from helpers.teaching.adapter.exchange import (
    EXCHANGE,
    EXCHANGE_FILES,
    TIMESTAMP_FILE,
    read_timestamp,
)
from helpers.teaching.lms.system import Receipt
from helpers.teaching.uploads import Upload

BEING_WRITTEN = "being written"
ZIP_TIME_STEP = 2  # seconds; a zip holds no finer time


class Attempts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store, self._shown = folder / ".attempts", folder / ".attempts" / "shown"
        advice = "Delete that file and grade the download again."
        read = (
            storage.read_record(Receipt, p, if_damaged=advice) for p in self._store.glob("*.json")
        )
        self.receipts = _in_order([receipt for receipt in read if receipt])

    @property
    def contents(self) -> list[str]:
        """The digest of each different attempt, the latest first."""
        return list(dict.fromkeys(receipt.content for receipt in reversed(self.receipts)))

    def receipt_of(self, content: str) -> Receipt:
        return next(r for r in reversed(self.receipts) if r.content == content)

    def uploads(self, up_to: str | None = None) -> list[Receipt]:
        """Those that came through a system, in order. A file put in by hand has their lateness."""
        end = self.receipts.index(self.receipt_of(up_to)) + 1 if up_to in self.contents else None
        return [receipt for receipt in self.receipts[:end] if receipt.system] or [Receipt()]

    def files(self, content: str) -> list[Upload]:
        folder = self._store / content
        return list(uploads.from_folder(folder)) if content and folder.is_dir() else []

    def add(self, files: Mapping[str, bytes], receipt: Receipt, *, in_place: bool = False) -> None:
        """Store an attempt, unless it is stored already. The receipt is written last."""
        stamps = {n: files[n].decode(errors="replace")[:200] for n in EXCHANGE_FILES if n in files}
        files = {name: content for name, content in files.items() if name not in stamps}
        fields: dict[str, object] = {"content": receipt.content or storage.files_digest(files)}
        from_an_lms = receipt.system or self.uploads()[-1].system not in ("", EXCHANGE)
        if TIMESTAMP_FILE in stamps and not from_an_lms:
            text = stamps[TIMESTAMP_FILE]
            fields |= {"system": EXCHANGE, "exchange_files": stamps}
            fields |= {"time": read_timestamp(text), "time_text": text.strip()}
        elif not receipt.system:
            # A file that is still lying in a folder must not displace an upload that came later.
            same = [r for r in self.receipts if r.content == fields["content"] and not r.system]
            fields["follows"] = (
                same[-1].follows if same and not in_place else self.uploads()[-1].content
            )
        receipt = receipt.model_copy(update=fields)
        if (path := self._path(receipt)).exists():
            return
        if not (self._store / receipt.content).exists():
            storage.replace_folder(self._store / receipt.content, files)
        receipt = receipt.model_copy(update={"arrived": time.time_ns()})
        storage.write(path, receipt.model_dump_json())
        self.receipts = _in_order([*self.receipts, receipt])

    def _path(self, receipt: Receipt) -> Path:
        said = storage.digest(
            receipt.model_dump(mode="json", exclude={"arrived"}, exclude_defaults=True)
        )
        return self._store / f"{receipt.content}-{said[:8]}.json"

    def take_in_visible_files(self) -> None:
        """Store what the instructor or `nbgrader collect` has done to the visible files."""
        visible = list(uploads.from_folder(self.folder)) if self.folder.is_dir() else []
        files = {file.name: file.read() for file in visible}
        shown = self._shown.read_text(encoding="ascii") if self._shown.exists() else None
        counted, _, copied = (shown or "").partition(" ")
        if storage.files_digest(files) == copied:
            return
        if shown == BEING_WRITTEN and files.items() <= set(self._all_stored_files()):
            return
        if files.keys() - set(EXCHANGE_FILES) or (
            self.folder.is_dir() and not self._store.exists()
        ):
            placed = max((file.placed for file in visible), default=0)
            self.add(files, Receipt(file_time=placed), in_place=True)
        elif counted in self.contents:
            self._take_out(counted)
        if self.receipts:
            storage.write(self._shown, BEING_WRITTEN)

    def _all_stored_files(self) -> Iterator[tuple[str, bytes]]:
        for receipt in self.receipts:
            yield from ((file.name, file.read()) for file in self.files(receipt.content))
            yield from ((name, text.encode()) for name, text in receipt.exchange_files.items())

    def _take_out(self, content: str) -> None:
        for path in self._store.glob(f"{content}-*.json"):
            path.unlink()
        shutil.rmtree(self._store / content, ignore_errors=True)
        self.receipts = _in_order([r for r in self.receipts if r.content != content])

    def show(self, content: str) -> None:
        """Make the visible files those of this attempt."""
        stamps = self.uploads()[-1].exchange_files
        files = {file.name: file.read() for file in self.files(content)}
        files |= {name: text.encode() for name, text in stamps.items()}
        shown = f"{content} {storage.files_digest(files)}"
        if not self._shown.exists() or self._shown.read_text(encoding="ascii") != shown:
            storage.write(self._shown, BEING_WRITTEN)
            storage.replace_folder(self.folder, files)
            storage.write(self._shown, shown)


def _in_order(receipts: list[Receipt]) -> list[Receipt]:
    """Uploads by the system's own time or number, and each file put in by hand after its upload."""

    def by_time(receipt: Receipt) -> tuple[datetime, int, float, int]:
        time = receipt.time or datetime.min
        time = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
        return time, receipt.sequence, receipt.file_time // ZIP_TIME_STEP, receipt.arrived

    ordered = sorted(receipts, key=by_time)
    place = {receipt.content: at for at, receipt in enumerate(ordered) if receipt.system}

    def position(numbered: tuple[int, Receipt]) -> tuple[int, bool]:
        at, receipt = numbered
        return (at, False) if receipt.system else (place.get(receipt.follows, -1), True)

    return [receipt for _, receipt in sorted(enumerate(ordered), key=position)]
