"""What grading has to say about a submission. A note is stored as a code, and worded when shown.

Settled cases refer to the codes, so reword a note freely but never rename its code.
"""

from typing import Literal

from helpers.checking.form import PlainData

# attention: a person must look. repair: damage that was mended.
Level = Literal["attention", "repair", "info"]
LEVELS: tuple[Level, ...] = ("attention", "repair", "info")

_SAME_PERSON = 'add `"{id}" = "ID"` under `[same_person]` in `course.toml`'
_OTHER_RELEASE = "This notebook comes from another release, "

FOR_EVERYONE: dict[Level, dict[str, str]] = {
    "attention": {
        "nothing_handed_in": "Nothing was handed in.",
        "not_collected": "{problem} It was not collected.",
        "unreadable": "{problem} It must be handed in again.",
        "unreadable_extra": "{problem} It was not looked at.",
        "other_notebook": "`{file}` is {what}, not `{unit}`.",
        "no_notebook": "No notebook was handed in, only {files}.",
        "notebook_missing": "`{file}` was not handed in, so its questions have no points.",
        "several_notebooks": "Different notebooks were handed in: {files}. `{file}` was scored.",
        "later_attempt_unusable": "A later attempt has no usable notebook of this unit. {problem}",
        "attempt_order_unknown": "The attempts' times could not be read, so which is the latest "
        "is unknown.",
        "punctual_attempt_replaced": "{attempt} was on time; a later one counts.",
        "stray_prose": "{cell} is empty, but prose elsewhere may be meant for it.",
        "unseen_questions": _OTHER_RELEASE + "which did not have {labels}. It is graded on the "
        "questions that it has.",
        "changed_questions": _OTHER_RELEASE + "in which {labels} had other data or asked for "
        "something else.",
        "id_changes": "The id changes within the notebook: {ids}. Each answer was judged on the "
        "sample that it was made with.",
        "placeholder_id": "`STUDENT_ID` was left at the placeholder. Part B was judged on its "
        "sample.",
        "right_in_other_check": "{label} is right in another check, but not in its own, which is "
        "the one that counts.",
        "right_when_saved": "{label} is right in the saved outputs, but not when the notebook is "
        "run from the top. Were cells run out of order, or changed or deleted since?",
        "changed_after_check": "The code for {labels} was changed after its check was run. The "
        "answer that the check saw is scored so far.",
        "never_checked": "{labels} has code, but its check was not run before the notebook was "
        "saved, so it has no points so far.",
        "tests_not_run": "The tests of {labels} were not run, so a person must give the points.",
        "check_not_run": "The check of {labels} could not be run, so nothing was judged.",
        "unclear_test": "The test of {label} ended in no clear score.",
        "assertions_off": "The notebook switches `assert` off. The tests were run with it on.",
        "grader_limit": "Cell {cell} {what} {cost} Your instructor will look at this.",
    },
    "repair": {
        "renamed": "The notebook was found as `{file}`.",
        "file_found": "The code names `{path}`, and `{file}` was used for it.",
        "labels_lost": "Cells had lost their grading labels, and were recognised.",
        "cell_copied": "{cell} was copied or split. All its parts count.",
        "cell_retyped": "{cell} was of another cell type, and was changed back.",
        "cell_missing": "{cell} was missing, and was put back.",
        "check_moved": "{cell} stood above its answer, and was put back after it.",
        "stub_dropped": "{cell} still held the release's stub, which was dropped.",
    },
    "info": {
        "attempt_graded": "Of {count} attempts, {which} was graded.",
        "files_unused": "Not used: {files}.",
        "cell_restored": "{cell} had been edited, and was restored.",
        "prose_joined": "{cell} was joined by what was written in cells beside it.",
        "checked_elsewhere": "{label} was checked in a cell of its own, and that answer counts.",
        "data_changed": "The data in `{name}` differ from those that were handed out. Answers "
        "are judged on the course's own copy.",
        "cell_failed": "Cell {cell} {what} {cost}",
        "output_cut": "Very long output was cut short, from cell {cell}. That cost no points.",
        "nothing_attempted": "Nothing attempted. Was the notebook saved before it was handed in?",
        "late": "Late{span}.",
        "punctual_attempt": "{attempt} was on time; a later one counts.",
        "draft": "{system} has it as a draft that was never submitted.",
        "group": "Graded once for the group {group}.",
        "excused": "Excused.",
        "total_set": "The instructor set this total.",
        "missing_is_zero": "Missing work counts as zero.",
        "scaled": "The score is scaled from {out_of} to {full} points.",
        "penalty": "Late penalty ({percent}%): {points} off.",
        "recorded": "Recorded as {points} of {full}.",
    },
}
FOR_THE_INSTRUCTOR: dict[Level, dict[str, str]] = {
    "attention": {
        "not_graded_yet": "This has not been graded yet. Run `regcourse grade {unit}`.",
        "grader_failed": "Grading failed with {error}. The traceback is in `{log}`.",
        "key_failed": "{label} could not be judged. {error} The traceback is in `{log}`.",
        "older_download": "A file from a later download does not count, since it is dated before "
        "the one that does. To use it, delete the files in `{folder}` and grade again.",
        "lateness_unknown": "{system} does not say how late, so one day is counted. Accept that, "
        "or give `days_late` in `course.toml`.",
        "time_unread": "The time of handing in, `{text}`, could not be read. If it was late, give "
        "`days_late` in `course.toml`.",
        "time_not_given": "{system}'s download does not say when this was handed in. Give its "
        "grading worksheet as `--roster`.",
        "zone_unknown": "This was handed in at {time}, but the deadline has no time zone. Set "
        '`timezone = "America/New_York"` or the like under `[course]` in `course.toml`.',
        "not_on_roster": f"Not on the roster. Grade with a newer `--roster`, or {_SAME_PERSON}. "
        "For a group, list its members there.",
        "left_roster": "No longer on the roster.",
        "two_submissions": "Another submission is also that of `{student}`.",
        "namesakes": f"Two students have this name. To say if it is {{who}}, {_SAME_PERSON}.",
        "namesakes_apart": "Two students have this name. Their work is kept apart.",
        "group_unclear": "{group} handed in several notebooks, and some members none.",
        "maybe_group": "Handed in under the name `{name}`. If that is a group, list its members "
        "in `course.toml`.",
        "id_shared": "The id `{id}` was also used by {others}.",
        "id_of_classmate": "The id `{id}` is a classmate's: {whose}.",
        "id_unknown": "The id `{id}` is none of this student's ids on the roster.",
        "mark_lapsed": "{labels} had a mark by hand, but the answer or its points have changed "
        "since. The automatic score counts now.",
        "total_lapsed": "You gave a total of {points}, but the work, its points or the reasons "
        "have changed since. Give it again, or accept the score so far.",
    },
    "info": {
        "package_missing": "If `{package}` is allowed, install it and grade again with `--rerun`.",
        "they_wrote": "They wrote: “{text}”",
        "resent_unused": "A file that was put in by hand does not count: {why}",
        "extension_covers": "{system} marks it late, with no time. The extension is taken to "
        "cover it.",
        "download_again": "The gradebook file shows a submission. Download the zip again.",
        "id_typed": "The id in the notebook is `{id}`.",
        "numbers_fit_classmate": "The numbers given for {labels} fit the sample of {whose}.",
        "mark_again": "{labels} had a mark, but the answer or its points have changed since.",
        "reason": "Reason: {text}",
        "accepted": "Accepted as it is.",
    },
}
_KINDS = {
    code: (level, words, table is FOR_THE_INSTRUCTOR)
    for table in (FOR_EVERYONE, FOR_THE_INSTRUCTOR)
    for level, codes in table.items()
    for code, words in codes.items()
}


class Note(PlainData):
    code: str
    details: tuple[tuple[str, str], ...] = ()

    @property
    def level(self) -> Level:
        return _KINDS[self.code][0]

    @property
    def text(self) -> str:
        return _KINDS[self.code][1].format(**dict(self.details)).replace("  ", " ").strip()

    @property
    def private(self) -> bool:
        """Whether the note is kept from the student."""
        return _KINDS[self.code][2]


def note(code: str, /, **details: object) -> Note:
    shown = ((k, f"{v:g}" if isinstance(v, float) else str(v)) for k, v in details.items())
    return Note(code=code, details=tuple(shown))
