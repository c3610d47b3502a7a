"""nbgrader's tables in `gradebook.db`, read and written with plain SQL.

nbgrader's own classes commit each row, refuse to change a notebook that has submissions, and take
two seconds to import. The contract tests read back through them what is written here.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from helpers.errors import UserError
from helpers.teaching import cells
from helpers.teaching.outline import NotebookOutline, Outline

# nbgrader's totals are sums over cells. This cell, which no notebook shows, holds the difference
# that a late penalty, an override or a group makes, so that its totals are the ones that we export.
ADJUSTMENT = "regcourse-adjustment"
# nbgrader's own autograder asks for this kernel, so it stops before it runs any code unconfined.
NO_KERNEL = {
    "name": "not-graded.run-regcourse-doctor",
    "display_name": "None",
    "language": "python",
}
CELL_TABLES = {
    "GradeCell": "grade_cells",
    "TaskCell": "task_cells",
    "SolutionCell": "solution_cells",
}
SECONDS_TO_WAIT = 30
EPOCH = datetime(1970, 1, 1)  # SQLite holds a span of time as a date after this one
Row = dict[str, Any]


class Entered(NamedTuple):
    """What a person can type into Formgrader for one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None


@dataclass
class SubmissionRows:
    """What nbgrader is to show for one student. A cell is named `<notebook>/<id>`."""

    name: str
    email: str
    timestamp: datetime | None
    flagged: bool
    adjustment: float
    automatic: dict[str, float | None] = field(default_factory=dict)
    entered: dict[str, Entered] = field(default_factory=dict)
    to_mark: set[str] = field(default_factory=set)


def database_url(path: Path) -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path)).render_as_string()


@contextmanager
def open_gradebook(path: Path, unit: str) -> Iterator["UnitTables"]:
    """One transaction, with the write lock from its start. A kill leaves nothing half done."""
    if not path.exists():
        _create(path)
    try:
        with closing(sqlite3.connect(path, SECONDS_TO_WAIT, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE")
            yield UnitTables(database, unit)
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise UserError(f"`{path}` could not be used: {error}.") from error


def _create(path: Path) -> None:
    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil

    draft = path.with_name(f"{path.name}.part")
    draft.unlink(missing_ok=True)
    # For an empty file nbgrader runs the `alembic` command, which an inactive venv lacks.
    with closing(sqlite3.connect(draft)) as database, database:
        database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
        database.execute("INSERT INTO alembic_version VALUES (?)", [version])
    api.Gradebook(database_url(draft)).close()
    draft.replace(path)


class UnitTables:
    """One unit's rows in nbgrader's tables."""

    # Choosing by cell lets SQLite use nbgrader's index, and not read every unit's rows.
    OF_THE_UNIT = """
        JOIN submitted_notebook sn ON sn.id = x.notebook_id JOIN base_cell c ON c.id = x.cell_id
        JOIN submitted_assignment s ON s.id = sn.assignment_id
        JOIN notebook n ON n.id = sn.notebook_id WHERE x.cell_id IN (
            SELECT b.id FROM base_cell b JOIN notebook o ON o.id = b.notebook_id
            WHERE o.assignment_id = ?)"""

    def __init__(self, database: sqlite3.Connection, unit: str) -> None:
        self.database, self.unit = database, unit
        found = self.select("SELECT * FROM assignment WHERE name = ?", unit)
        self._assignment = found[0] if found else {"id": uuid4().hex, "duedate": None}

    def select(self, query: str, *values: Any) -> list[Row]:
        return [dict(row) for row in self.database.execute(query, values)]

    def _rows(self, table: str) -> list[Row]:
        """The unit's grades or comments."""
        columns = "x.*, s.student_id AS student, n.name || '/' || c.name AS place"
        return self.select(
            f"SELECT {columns} FROM {table} x {self.OF_THE_UNIT}", self._assignment["id"]
        )

    def _submissions(self) -> list[Row]:
        query = "SELECT * FROM submitted_assignment WHERE assignment_id = ?"
        return self.select(query, self._assignment["id"])

    def entered(self) -> dict[tuple[str, str], Entered]:
        """By student and cell."""
        found = {
            (row["student"], row["place"]): Entered(
                row["manual_score"], row["extra_credit"] or None
            )
            for row in self._rows("grade")
        }
        for row in self._rows("comment"):
            key = row["student"], row["place"]
            found[key] = found.get(key, Entered())._replace(comment=row["manual_comment"] or None)
        return found

    def typed_points(self) -> list[tuple[Any, ...]]:
        query = f"""SELECT x.id, x.manual_score, x.extra_credit FROM grade x {self.OF_THE_UNIT}
            AND (x.manual_score IS NOT NULL OR x.extra_credit) ORDER BY x.id"""
        return list(map(tuple, self.database.execute(query, [self._assignment["id"]])))

    def queued(self) -> set[tuple[str, str]]:
        return {(r["student"], r["place"]) for r in self._rows("grade") if r["needs_manual_grade"]}

    def deadlines(self) -> dict[str | None, datetime]:
        """The due date that was set in nbgrader, under None, and each student's extended one."""
        if not self._assignment["duedate"]:
            return {}
        due = datetime.fromisoformat(self._assignment["duedate"]).replace(tzinfo=UTC)
        extended = {
            row["student_id"]: due + (datetime.fromisoformat(row["extension"]) - EPOCH)
            for row in self._submissions()
            if row["extension"]
        }
        return {None: due, **extended}

    def _put(self, table: str, held: Row | None, **values: Any) -> str:
        """Add a row, or change the one that is `held` where it differs. Give its id."""
        if held is None:
            values = {"id": uuid4().hex} | values
            marks = ", ".join("?" * len(values))
            query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
            self.database.execute(query, list(values.values()))
            return values["id"]
        if any(held[column] != value for column, value in values.items()):
            changes = ", ".join(f"{column} = ?" for column in values)
            self.database.execute(
                f"UPDATE {table} SET {changes} WHERE id = ?", [*values.values(), held["id"]]
            )
        return held["id"]

    def _ensure(self, table: str, key: Row, **values: Any) -> str:
        query = f"SELECT * FROM {table} WHERE {' AND '.join(f'{column} = ?' for column in key)}"
        return self._put(
            table, next(iter(self.select(query, *key.values())), None), **key, **values
        )

    def _delete(self, table: str, rows: Any) -> None:
        self.database.executemany(
            f"DELETE FROM {table} WHERE id = ?", [[row["id"]] for row in rows]
        )

    def register(self, outline: Outline) -> dict[str, list[tuple[str, str, str]]]:
        """Make the unit's cells those of the release. Give each notebook's id, with its cells.

        A cell that has left the release stays as long as a submission has a row for it.
        """
        if "name" not in self._assignment:
            course = self._ensure("course", {"id": "default_course"})
            self._ensure(
                "assignment", {"id": self._assignment["id"]}, name=self.unit, course_id=course
            )
        found: dict[str, list[tuple[str, str, str]]] = {}
        for notebook in outline.notebooks:
            key = {"assignment_id": self._assignment["id"], "name": notebook.name}
            held = self._ensure("notebook", key, kernelspec=json.dumps(NO_KERNEL))
            found[held] = list(self._register_cells(held, notebook))
        first = next(iter(found))
        cell = self._cell(first, ADJUSTMENT, "GradeCell", max_score=0, cell_type="markdown")
        found[first].append((cell, ADJUSTMENT, "GradeCell"))
        self._remove_unused(found)
        return found

    def _cell(self, notebook: str, name: str, kind: str, **values: Any) -> str:
        cell = self._ensure("base_cell", {"notebook_id": notebook, "name": name, "type": kind})
        return self._ensure(CELL_TABLES[kind], {"id": cell}, **values)

    def _register_cells(
        self, held: str, notebook: NotebookOutline
    ) -> Iterator[tuple[str, str, str]]:
        names = []
        for cell in notebook.master.cells:
            if (name := cells.grade_id(cell)) is None:
                continue
            meta, place = cell.metadata.nbgrader, f"{notebook.name}/{name}"
            if cells.is_scored(cell):
                kind = "TaskCell" if cells.flag(cell, "task") else "GradeCell"
                yield (
                    self._cell(held, name, kind, max_score=meta.points, cell_type=cell.cell_type),
                    place,
                    kind,
                )
            if cells.flag(cell, "solution"):
                yield self._cell(held, name, "SolutionCell"), place, "SolutionCell"
            source = {
                "source": cell.source,
                "checksum": meta.get("checksum"),
                "cell_type": cell.cell_type,
            }
            locked = not cells.flag(cell, "solution")
            names.append(
                self._ensure(
                    "source_cell", {"notebook_id": held, "name": name}, locked=locked, **source
                )
            )
        sources = self.select("SELECT id FROM source_cell WHERE notebook_id = ?", held)
        self._delete("source_cell", (row for row in sources if row["id"] not in names))

    def _remove_unused(self, wanted: Mapping[str, list[tuple[str, str, str]]]) -> None:
        kept = {cell for each in wanted.values() for cell, _, _ in each}
        for notebook in self.select(
            "SELECT id FROM notebook WHERE assignment_id = ?", self._assignment["id"]
        ):
            held = self.select("SELECT * FROM base_cell WHERE notebook_id = ?", notebook["id"])
            used = """SELECT id FROM grade WHERE cell_id = ?1
                UNION SELECT id FROM comment WHERE cell_id = ?1"""
            gone = [c for c in held if c["id"] not in kept and not self.select(used, c["id"])]
            for table in (*CELL_TABLES.values(), "base_cell"):
                self._delete(table, gone)
            if notebook["id"] not in wanted and len(gone) == len(held):
                self.database.execute(
                    "DELETE FROM source_cell WHERE notebook_id = ?", [notebook["id"]]
                )
                self._delete("notebook", [notebook])

    def write(self, outline: Outline, wanted: Mapping[str, SubmissionRows]) -> None:
        """Make the unit's submissions exactly these."""
        notebooks = self.register(outline)
        submissions = {row["student_id"]: row for row in self._submissions()}
        query = """SELECT n.* FROM submitted_notebook n
            JOIN submitted_assignment s ON s.id = n.assignment_id WHERE s.assignment_id = ?"""
        handed_in = {
            (r["assignment_id"], r["notebook_id"]): r
            for r in self.select(query, self._assignment["id"])
        }
        grades, comments = (
            {(r["notebook_id"], r["cell_id"]): r for r in self._rows(t)}
            for t in ("grade", "comment")
        )
        for student, rows in wanted.items():
            first, _, last = rows.name.rpartition(" ")
            about = {"first_name": first, "last_name": last} if rows.name else {}
            self._ensure(
                "student", {"id": student}, **about, **({"email": rows.email} if rows.email else {})
            )
            time = rows.timestamp and f"{rows.timestamp.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"
            link = {"assignment_id": self._assignment["id"], "student_id": student}
            submission = self._put(
                "submitted_assignment", submissions.pop(student, None), **link, timestamp=time
            )
            for notebook, its_cells in notebooks.items():
                link = {"assignment_id": submission, "notebook_id": notebook}
                held = handed_in.pop((submission, notebook), None)
                copy = self._put(
                    "submitted_notebook",
                    held,
                    **link,
                    flagged=rows.flagged,
                    late_submission_penalty=None,
                )
                for cell, place, kind in its_cells:
                    entered, link = (
                        rows.entered.get(place, Entered()),
                        {"notebook_id": copy, "cell_id": cell},
                    )
                    if kind != "SolutionCell":
                        self._put(
                            "grade",
                            grades.pop((copy, cell), None),
                            **link,
                            auto_score=rows.adjustment
                            if place == ADJUSTMENT
                            else rows.automatic.get(place),
                            manual_score=entered.score,
                            extra_credit=entered.extra_credit,
                            needs_manual_grade=place in rows.to_mark,
                        )
                    if kind != "GradeCell":
                        self._put(
                            "comment",
                            comments.pop((copy, cell), None),
                            **link,
                            manual_comment=entered.comment,
                        )
        left = {
            "grade": grades,
            "comment": comments,
            "submitted_notebook": handed_in,
            "submitted_assignment": submissions,
        }
        for table, rows_left in left.items():
            self._delete(table, rows_left.values())
        self.database.executemany(
            "DELETE FROM student WHERE id = ?1 AND last_name IS NULL AND NOT EXISTS "
            "(SELECT 1 FROM submitted_assignment WHERE student_id = ?1)",
            [[student] for student in submissions],
        )
        self._remove_unused(notebooks)
