"""One student's way from their stored attempts to a result."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from helpers.errors import UserError
from helpers.messages import listed
from helpers.teaching import cells, storage
from helpers.teaching.autograde import answers, causes, execution
from helpers.teaching.autograde.digests import answer_digests
from helpers.teaching.autograde.execution import Runnable
from helpers.teaching.autograde.own_files import with_files_found
from helpers.teaching.autograde.results import QuestionResult, Result, result_inputs
from helpers.teaching.autograde.scoring import AnswerKey, Scores
from helpers.teaching.collect.attempts import Attempts
from helpers.teaching.collect.choosing import choose
from helpers.teaching.collect.finding import Finder, Found
from helpers.teaching.collect.reading import Submitted
from helpers.teaching.course import ERROR_LOG, Course
from helpers.teaching.notes import Note, note
from helpers.teaching.outline import NotebookOutline, Outline, kernel_files
from helpers.teaching.repair.draft import Draft
from helpers.teaching.repair.prose import attach_pictures
from helpers.teaching.repair.restoring import restore
from helpers.teaching.running.job import CellRun, Job


@dataclass
class Grader:
    """What is the same for every student of one grading run."""

    course: Course
    outline: Outline
    saved: bool = False
    rerun: bool = False
    confined: bool = True
    hidden: Sequence[Path] = ()  # further folders to keep from students' code

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.course, self.outline)

    @cached_property
    def key(self) -> AnswerKey:
        return AnswerKey(self.course, self.outline.name)

    @cached_property
    def job(self) -> Job:
        files = kernel_files(self.course, self.outline.name)
        return execution.empty_job(self.course, self.outline, files, self.hidden, self.confined)


@dataclass
class _Notebook:
    submitted: Submitted
    draft: Draft
    run: Runnable
    must_run: bool


class Submission:
    """Making one finds and repairs the notebooks. Run its `jobs`, then call `store`."""

    def __init__(self, grader: Grader, student: str, attempts: Attempts) -> None:
        self._grader, self.student, self._outline = grader, student, grader.outline
        self._folder = grader.course.autograded(self._outline.name, student)
        self._notebooks: dict[str, _Notebook] = {}
        self._notes: list[Note] = []
        self._result = Result(
            inputs=result_inputs(grader.course, self._outline, attempts),
            attempt=attempts.contents[0],
            saved=grader.saved,
        )
        with self._contained():
            attempt, found, passed_over = choose(attempts, grader.finder)
            self._update(attempt=attempt, passed_over=passed_over)
            self._notes += found.notes
            self._repair(found)

    @property
    def jobs(self) -> list[Job]:
        return [job for each in self._notebooks.values() if each.must_run for job in each.run.jobs]

    def _update(self, **fields: object) -> None:
        self._result = self._result.model_copy(update=fields)

    @contextmanager
    def _contained(self) -> Iterator[None]:
        """A fault that one submission sets off must not stop the others, nor pass for a zero."""
        try:
            yield
        except UserError:  # a fault of the course or the machine, which would hit everyone
            raise
        except Exception as error:
            self._grader.course.log_error(f"{self._outline.name}, {self.student}", error)
            self._notebooks = {}
            self._update(questions={}, failed=True)
            self._notes.append(note("grader_failed", error=type(error).__name__, log=ERROR_LOG))

    def _repair(self, found: Found) -> None:
        grader, unused = self._grader, [file.name for file in found.extra]
        for release in self._outline.notebooks:
            if not (submitted := found.notebooks.get(release.name)):
                continue
            draft, job = restore(release, submitted), grader.job
            attached = attach_pictures(draft, found.extra)
            unused = [name for name in unused if name not in attached]
            if self._outline.own_files and not grader.saved:
                beside = f"{PurePosixPath(submitted.name).parent}/"
                own = {file.name.removeprefix(beside): file.read() for file in found.extra}
                job = replace(job, files=own | job.files)
            run = execution.runnable(release, draft.notebook(), job)
            if self._outline.own_files and not grader.saved:
                asked = "\n".join(cell.source for cell in release.master.cells)
                run, taken = with_files_found(run, job.files, asked)
                self._notes += [note("file_found", path=p, file=f) for p, f in taken.items()]
            stored = self._folder / release.file_name
            done = grader.saved or (not grader.rerun and run.take_stored_run(stored))
            self._notebooks[release.name] = _Notebook(submitted, draft, run, must_run=not done)
            self._notes += draft.notes
        if unused and not self._outline.own_files:
            self._notes.append(note("files_unused", files=listed(unused[:5])))

    def store(self, runs: Iterable[Sequence[CellRun]] = ()) -> Result:
        """Score the answers and store the notebooks. `runs` gives the run of each of the `jobs`."""
        with self._contained():
            done = iter(runs)
            for each in self._notebooks.values():
                if each.must_run:
                    each.run.take_runs([next(done) for _ in each.run.jobs])
            for release in self._outline.notebooks if self._notebooks else ():
                self._score(release)
        results = self._result.questions.values()
        if results and all(r.is_blank for r in results) and not self._has_other_explanation():
            self._notes.append(note("nothing_attempted"))
        files = {
            f"{n}.ipynb": cells.notebook_bytes(e.run.notebook) for n, e in self._notebooks.items()
        }
        self._update(
            notes=tuple(dict.fromkeys(self._notes)), notebooks_digest=storage.files_digest(files)
        )
        storage.replace_folder(self._folder, files)  # which removes the old result first
        self._result.save(self._grader.course, self._outline.name, self.student)
        return self._result

    def _has_other_explanation(self) -> bool:
        return any(each.level != "info" or each.code == "cell_failed" for each in self._notes)

    def _score(self, release: NotebookOutline) -> None:
        graded = {cell: q for cell, q in release.questions.items() if q.points}
        if not (each := self._notebooks.get(release.name)):
            self._notes.append(note("notebook_missing", file=release.file_name))
            zeros = {q.name: QuestionResult(score=0, prose="") for q in graded.values()}
            self._update(questions=self._result.questions | zeros)
            return
        notebook, as_saved = each.run.notebook, each.submitted.cells
        if self._grader.saved:
            execution.keep_saved_outputs(notebook, self._grader.job.limits)
            given = answers.from_saved(each.draft, as_saved)
        else:
            given = answers.from_run(release, notebook, as_saved)
        scores = Scores(self._grader.key, release, notebook, given)
        seen = {cell: scores.questions[cell] for cell in graded if cell in each.draft.seen}
        self._notes += [*self._release_notes(each.draft, seen), *scores.notes]
        self._notes += [] if self._grader.saved else causes.notes_on(release, notebook, seen)
        self._update(
            questions=self._result.questions | {graded[cell].name: r for cell, r in seen.items()},
            sample_ids=self._result.sample_ids + scores.sample_ids,
            answer_digests=self._result.answer_digests | answer_digests(release.name, notebook),
        )

    def _release_notes(self, draft: Draft, seen: dict[str, QuestionResult]) -> list[Note]:
        """A question that has changed since matters only where the answer lost points."""
        questions = draft.release.questions
        labels = {
            "unseen_questions": [
                q.label for c, q in questions.items() if q.points and c not in seen
            ],
            "changed_questions": [
                questions[cell].label
                for cell, result in seen.items()
                if result.verdict and result.verdict.credit < 1 and not result.is_blank
                if self._asks_for_something_else(draft, cell)
            ],
        }
        return [note(code, labels=", ".join(each)) for code, each in labels.items() if each]

    def _asks_for_something_else(self, draft: Draft, cell: str) -> bool:
        now = draft.release.stamp.questions[cell]
        then, right = draft.stamp.questions.get(cell, now), self._outline.right_answers
        if f"{cell} {then}" in right:
            return right[f"{cell} {then}"] != right[f"{cell} {now}"]
        return cell in draft.exercises and not draft.only_reworded(cell)
