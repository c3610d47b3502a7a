"""What `regcourse update` says."""

from collections.abc import Iterator

from helpers.bundled import VERSION
from helpers.teaching.distribution.update import WAITING, Outcome, Update


def in_words(update: Update, *, dry_run: bool) -> Iterator[str]:
    outcomes = {piece.outcome for piece in update.pieces}
    if not outcomes:
        yield f"The course has everything of version {VERSION}."
    for outcome in (outcome for outcome in Outcome if outcome in outcomes):
        yield f"{outcome.value}:"
        for piece in (piece for piece in update.pieces if piece.outcome == outcome):
            yield f"  {piece.name}"
            yield from (f"      {remark}" for remark in piece.remarks)
        yield ""
    if outcomes & set(WAITING):
        yield (
            "For each that was not changed, choose `regcourse update --take PATH` for the new "
            "version, or `--keep PATH` for yours."
        )
    if any(piece.unit and piece.outcome == Outcome.ADDED for piece in update.pieces):
        yield "New units go into your next handout, unless `[course] units` leaves them out."
    if update.to_release:
        yield (
            "Before the next handout, bring the releases of the unchanged assignments up to date: "
            f"`regcourse release {' '.join(update.to_release)}`."
        )
    if dry_run:
        yield "This was a dry run. Nothing was changed."
        return
    for folder, what in (("before", "Your files as they were"), ("new", "The new versions")):
        if (update.copies / folder).is_dir():
            yield f"{what} are in {update.copies / folder}."
    if (update.copies / "before").is_dir():
        yield "No score was changed. Students get the changes with your next handout."
