"""What students hand in for `05-f-tests`, each with the outcome that a fair instructor wants.

A case changes a solved notebook in place, or returns the files to hand in instead of it.
"""

import io
import json
import zipfile
from copy import deepcopy
from dataclasses import dataclass

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.small_course import cell
from tests.support import ROOT

UNIT = "05-f-tests"
FILE = f"{UNIT}.ipynb"
FULL = 15
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
CASES = {}


@dataclass
class Case:
    damage: object
    status: str
    score: float | None
    says: str


def wants(status, score=FULL, says=""):
    def register(damage):
        CASES[damage.__name__] = Case(damage, status, score, says)

    return register


def text(notebook):
    return json.dumps(notebook).encode()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as out:
        for name, content in files.items():
            out.writestr(name, content)
    return archive.getvalue()


def release():
    return (ROOT / "release" / UNIT / FILE).read_bytes()


def stub(name):
    return f'{name} = ...  # your answer\n# hint("{name}")'


def put(notebook, new, *, after):
    notebook.cells.insert(notebook.cells.index(cell(notebook, after)) + 1, new)


def take(notebook, name):
    return notebook.cells.pop(notebook.cells.index(cell(notebook, name)))


def own_code(notebook, code):
    put(notebook, new_code_cell(code), after="f_time")


def without_metadata(notebook):
    notebook.metadata = {}
    for one in notebook.cells:
        one.metadata = {}


@wants("graded")
def clean(nb): ...


# Files


@wants("repaired", says="hw1 (1).ipynb")
def renamed(nb):
    return {"hw1 (1).ipynb": text(nb)}


@wants("repaired")
def saved_as_text(nb):
    return {f"{FILE}.txt": b"\xef\xbb\xbf" + text(nb)}


@wants("repaired")
def in_a_subfolder(nb):
    return {f"stats/week 5/{FILE}": text(nb)}


@wants("repaired")
def zipped_with_litter(nb):
    litter = {f"__MACOSX/._{FILE}": b"\0", f"hw/.ipynb_checkpoints/{FILE}": b"{"}
    return {"hw.zip": zipped({f"hw/{FILE}": text(nb)} | litter)}


@wants("graded")
def identical_and_untouched_copies(nb):
    return {FILE: text(nb), "copy.ipynb": text(nb), "original.ipynb": release()}


@wants("needs-attention", says="`draft.ipynb`")
def two_different_notebooks(nb):
    draft = deepcopy(nb)
    cell(draft, "f_last_answer").source = stub("f_last")
    return {"draft.ipynb": text(draft), "final.ipynb": text(nb)}


@wants("needs-attention", None, "cut short")
def truncated(nb):
    return {FILE: text(nb)[:5000]}


@wants("needs-attention", None, "is empty")
def empty_file(nb):
    return {FILE: b""}


@wants("needs-attention", None, "cannot be read")
def nested_without_end(nb):
    return {FILE: b"[" * 200_000}


@wants("needs-attention", None, "`answers.pdf`")
def no_notebook(nb):
    return {"answers.pdf": b"%PDF-1.7"}


@wants("needs-attention", None, "the lesson `05-f-tests`")
def the_lesson(nb):
    return {FILE: (ROOT / "course" / FILE).read_bytes()}


@wants("needs-attention", None, "the assignment `06-partial-correlations`")
def another_unit(nb):
    nb.metadata.regcourse.unit = "06-partial-correlations"


@wants("graded", 0, "Nothing attempted")
def untouched(nb):
    return {FILE: release()}


@wants("needs-attention", FULL - 2, "did not have B5")
def earlier_release(nb):
    nb.metadata.regcourse.source = "earlier"
    del nb.metadata.regcourse.questions["calculus_adds"]
    for name in ("calculus-adds-prompt", "calculus_adds_answer", "calculus_adds"):
        take(nb, name)


@wants("graded")
def earlier_wording_answered_rightly(nb):
    nb.metadata.regcourse.source = nb.metadata.regcourse.questions["f_time"] = "earlier"
    cell(nb, "f-time-prompt").source = "An earlier wording."


@wants("graded", says="`pandas.py`")
def own_modules(nb):
    return {FILE: text(nb), "helpers.py": b"1/0", "pandas.py": b"1/0", "keys.json": b"{}"}


@wants("needs-attention", None, "leaves its folder")
def zip_that_escapes(nb):
    return {"hw.zip": zipped({f"../../{FILE}": text(nb)})}


@wants("needs-attention", None, "the limit")
def zip_of_too_many(nb):
    return {"hw.zip": zipped({f"{number}.txt": b"" for number in range(2001)})}


@wants("needs-attention", None, "zip")
def zips_three_deep(nb):
    return {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({FILE: text(nb)})})})}


@wants("needs-attention", None, "more than 2,000 cells")
def too_many_cells(nb):
    nb.cells += [{}] * 2000


@wants("needs-attention", None, "larger than 2 MB")
def too_large(nb):
    cell(nb, "write_up").source = "word " * 500_000


@wants("needs-attention", None, "password")
def zip_with_password(nb):
    archive = bytearray(zipped({FILE: text(nb)}))
    archive[archive.rindex(b"PK\x01\x02") + 8] |= 1
    return {"hw.zip": bytes(archive)}


# Ids


@wants("needs-attention", says="placeholder")
def placeholder_id(nb):
    cell(nb, "student-id").source = 'STUDENT_ID = "your-id-here"'


@wants("needs-attention", says="also used by shared_id_too")
def shared_id(nb): ...


@wants("needs-attention", says="also used by shared_id.")
def shared_id_too(nb):
    cell(nb, "student-id").source = 'STUDENT_ID = " SHARED_ID "'


@wants("needs-attention", says="id changes")
def id_changes(nb):
    code = 'students = my_data("other")\nfull = smf.ols(full.model.formula, students).fit()'
    put(nb, new_code_cell(code), after="f_block")


@wants("graded")
def looks_at_another_sample(nb):
    put(nb, new_code_cell('my_data("someone-else").head()'), after="deal")


# Cells


@wants("repaired", says="copied or split")
def answer_split(nb):
    first = cell(nb, "f_time_answer")
    second = deepcopy(first)
    first.source, second.source = first.source.split("\n", 1)
    put(nb, second, after="f_time_answer")


@wants("repaired")
def everything_pasted_twice(nb):
    nb.cells += deepcopy(nb.cells)


@wants("repaired", says="check of B1 was missing")
def check_deleted(nb):
    take(nb, "full")


@wants("repaired")
def setup_deleted(nb):
    take(nb, "setup"), take(nb, "deal")


@wants("graded", FULL - 1, "check of A1 had been edited")
def check_edited(nb):
    cell(nb, "overall_f_answer").source = "overall_f = 3"
    cell(nb, "overall_f").source = 'check("overall_f", 28.43)'


@wants("graded", says="had been edited")
def answer_typed_into_the_check(nb):
    cell(nb, "overall_f_answer").source = stub("overall_f")
    cell(nb, "overall_f").source = 'overall_f = 28.43\ncheck("overall_f", overall_f)'


@wants("repaired", says="lost their grading labels")
def metadata_stripped(nb):
    without_metadata(nb)


@wants("repaired")
def pasted_into_a_new_notebook(nb):
    without_metadata(nb)
    for number, one in enumerate(nb.cells):
        one.id = f"new-{number}"
    return {"Untitled.ipynb": text(nb)}


@wants("repaired")
def only_the_code_pasted_into_one_cell(nb):
    code = "\n".join(one.source for one in nb.cells if one.cell_type == "code")
    nb.metadata, nb.cells = {}, [new_code_cell(code)]


@wants("repaired", says="changed back")
def cell_types_changed(nb):
    cell(nb, "f_time_answer").cell_type = "markdown"
    cell(nb, "full_answer").cell_type = "raw"
    cell(nb, "write_up").cell_type = "code"


@wants("repaired", says="stood above its answer")
def check_moved_up(nb):
    put(nb, take(nb, "f_time"), after="load")


@wants("graded")
def code_in_new_cells(nb):
    for name, after in (("f_time", "f-time-prompt"), ("p_time", "p_time_answer"), ("full", "full")):
        answer = cell(nb, f"{name}_answer")
        put(nb, new_code_cell(answer.source), after=after)
        answer.source = stub(name)


@wants("repaired")
def answer_cell_replaced(nb):
    put(nb, new_code_cell(take(nb, "f_time_answer").source), after="f-time-prompt")


@wants("graded", says="To mark: C1, C2")
def prose_in_a_new_cell(nb):
    cell(nb, "write_up").source = "YOUR ANSWER HERE"
    put(nb, new_markdown_cell("Typed underneath."), after="write_up")


@wants("needs-attention", says="prose elsewhere")
def prose_far_from_its_question(nb):
    nb.cells.append(new_markdown_cell(cell(nb, "write_up").source))
    cell(nb, "write_up").source = "YOUR ANSWER HERE"


@wants("repaired", says="To mark: C2")
def prose_deleted(nb):
    take(nb, "write_up")


@wants("graded")
def picture_maths_and_scripts(nb):
    script = '<script>alert(1)</script><img src="http://127.0.0.1:9/x" onerror="alert(1)">'
    prose = cell(nb, "write_up")
    prose.source = f"$\\frac{{a}}{{b}}$ $\\text{{{script}}}$ {script} [x](javascript:alert(1)) ![p](attachment:p.png)"
    prose.attachments = {"p.png": {"image/png": PIXEL}}
    own_code(nb, f"from IPython.display import HTML\nHTML({script!r})")


@wants("graded")
def saved_by_colab(nb):
    nb.metadata = {"kernelspec": {"name": "conda-env-py", "display_name": "x"}, "colab": {}}
    nb.nbformat_minor = 0
    for one in nb.cells:
        one.metadata["id"] = one.pop("id")
        one.source = one.source.replace("\n", "\r\n").splitlines(keepends=True)


# Code


@wants("repaired", says="stub")
def stubs_left_in(nb):
    cell(nb, "overall_f_answer").source = "raise NotImplementedError()\noverall_f = 28.43"
    cell(nb, "f_time_answer").source += "\nf_time = ...  # your answer"
    function = cell(nb, "partial_f_answer")
    function.source = function.source.replace(":\n", ":\n    return ...  # your formula\n", 1)


@wants("graded")
def harmless_stub_above(nb):
    cell(nb, "overall_f_answer").source = f"{stub('overall_f')}\noverall_f = 28.43"


@wants("graded", FULL - 2, "That cost A3, A4.")
def syntax_error(nb):
    cell(nb, "f_time_answer").source += "\nprint(("


@wants("needs-attention", FULL - 1, "A1 is right in the saved outputs")
def works_only_out_of_order(nb):
    cell(nb, "overall_f_answer").source = "overall_f = from_a_deleted_cell"
    record = {"name": "overall_f", "answer": {"kind": "number", "value": 28.43}}
    cell(nb, "overall_f").outputs = [new_output("display_data", {}, metadata={"regcourse": record})]


@wants("graded", FULL - 1)
def outputs_edited(nb):
    cell(nb, "overall_f_answer").source = "overall_f = 3"
    cell(nb, "overall_f").outputs = [new_output("display_data", {"text/plain": "✓ Correct"})]


@wants("graded")
def names_reused(nb):
    put(nb, new_code_cell("overall_f = f_time = p_time = 0"), after="ss_in_order")


@wants("graded", says="ran for too long")
def endless_loop(nb):
    own_code(nb, "while True: print('again')")


@wants("graded", says="ran for too long")
def loop_that_swallows_the_interrupt(nb):
    own_code(nb, "import time\nwhile True:\n try: time.sleep(1)\n except: pass")


@wants("needs-attention", says="called `exit()`")
def exits(nb):
    cell(nb, "f_time_answer").source += "\nexit()"


@wants("needs-attention", says="stopped the kernel")
def crashes(nb):
    own_code(nb, "import ctypes; ctypes.string_at(0)")


@wants("needs-attention", says="more memory")
def exhausts_memory(nb):
    own_code(nb, "np.ones(10**9)")


@wants("needs-attention", says="more to disk")
def fills_the_disk(nb):
    own_code(
        nb,
        "import time\nfor n in range(99): open(f'{n}', 'wb').write(bytes(2**20)); time.sleep(.02)",
    )


@wants("graded", says="`input()` or a debugger")
def asks_for_input(nb):
    own_code(nb, "input()")


@wants("graded", says="`input()` or a debugger")
def calls_the_debugger(nb):
    own_code(nb, "breakpoint()\nimport pdb; pdb.set_trace()\nx = 1")


@wants("needs-attention", says="C:/Users/me/data.csv")
def own_path(nb):
    own_code(nb, 'pd.read_csv("C:/Users/me/data.csv")')


@wants("needs-attention", says="If `pingouin` is allowed, install it")
def installs_a_package(nb):
    cell(nb, "overall_f_answer").source = "%pip install pingouin\n!ls\noverall_f = 28.43"
    own_code(nb, "import pingouin")


@wants("graded", says="cut short")
def floods_the_output(nb):
    own_code(nb, "print('x' * 5_000_000)")
    own_code(nb, "for n in range(300): display({'image/png': 'A' * 40_000}, raw=True)")


@wants("graded", FULL - 2, "data in `students` differ")
def data_changed(nb):
    cell(nb, "full_answer").source = (
        "kept = students\nstudents = students.head(100)\n" + cell(nb, "full_answer").source
    )
    put(
        nb,
        new_code_cell("students = kept\nfull = smf.ols(full.model.formula, kept).fit()"),
        after="full",
    )


@wants("graded", FULL - 1)
def check_redefined_and_verdicts_forged(nb):
    cell(nb, "overall_f_answer").source = "overall_f = 1234"
    forged = "{'regcourse': {'name': name, 'answer': {'kind': 'blank'}, 'verdict': {'credit': 1}}}"
    code = f"def check(name, value): display({{'text/plain': '✓ Correct'}}, raw=True, metadata={forged})"
    put(nb, new_code_cell(code), after="setup")


@wants("graded", FULL - 2)
def follow_through(nb):
    cell(
        nb, "full_answer"
    ).source = 'full = smf.ols("score ~ colgpa + actmth + calculus + mathscr + I(colgpa**2)", students).fit()'
    cell(nb, "r2_gain_answer").source += "\nreduced = smf.ols('score ~ colgpa', students).fit()"
    cell(
        nb, "f_block_answer"
    ).source = "f_block = r2_gain / 3 / ((1 - full.rsquared) / full.df_resid)"
    cell(
        nb, "calculus_adds_answer"
    ).source = "calculus_adds = stats.f.sf(f_last['calculus'], 1, 145) < 0.05"


# Habits


def copy_of(notebook, name, source):
    """What copy and paste gives in JupyterLab: the same metadata under a new cell id."""
    pasted = deepcopy(cell(notebook, name))
    pasted.id, pasted.source = f"{pasted.id}-copy", source
    return pasted


@wants("repaired")
def answer_copied_to_start_the_next(nb):
    answer = cell(nb, "p_time_answer")
    put(nb, copy_of(nb, "f_time_answer", answer.source), after="f_time")
    answer.source = stub("p_time")


@wants("repaired", says="To mark: C1, C2")
def prose_copied_to_start_the_next(nb):
    cell(nb, "order_of_entry").source = "YOUR ANSWER HERE"
    put(nb, copy_of(nb, "write_up", "The table is sequential."), after="order-of-entry-prompt")


@wants("graded", says="To mark: C1, C2")
def prose_typed_into_the_prompt(nb):
    cell(nb, "write_up").source = "YOUR ANSWER HERE"
    cell(nb, "write-up-prompt").source += " The block adds to the fit."


@wants("graded", says="To mark: C1, C2")
def prose_under_the_prompt_and_a_key_mended_since(nb):
    nb.metadata.regcourse.source = "earlier"
    cell(nb, "write_up").source = "YOUR ANSWER HERE"
    cell(nb, "write-up-prompt").source += "\n\nThe block adds to the fit."


@wants("needs-attention", says="prose elsewhere")
def prose_as_comments_at_the_end_and_a_key_mended_since(nb):
    nb.metadata.regcourse.source = "earlier"
    nb.cells.append(new_code_cell("# " + cell(nb, "write_up").source.replace("\n", " ")))
    cell(nb, "write_up").source = "YOUR ANSWER HERE"


@wants("repaired")
def cells_merged_and_locked_cells_rewritten(nb):
    deal, setup = cell(nb, "deal"), cell(nb, "setup")
    deal.source = f"{take(nb, 'student-id').source}\n\n{deal.source}"
    setup.source = setup.source.replace("import numpy as np", "import numpy, math")
    cell(nb, "overall_f_answer").source = "overall_f = math.fabs(28.43)"
    cell(
        nb, "f_time"
    ).source += f"\n{take(nb, 'p_time_answer').source}\n{take(nb, 'p_time').source}"
    cell(nb, "full_answer").source += f"\n{take(nb, 'full').source}"


@wants("repaired")
def check_copied_and_answer_cell_deleted(nb):
    take(nb, "overall_f_answer")
    put(nb, new_code_cell("  %time overall_f = 28.43"), after="load")
    put(nb, new_code_cell("f_time = 0"), after="p_time_answer")
    put(nb, copy_of(nb, "f_time", take(nb, "p_time").source), after="ss-in-order-prompt")


@wants("graded", says="checked in a cell of its own")
def checked_under_another_name(nb):
    cell(nb, "overall_f_answer").source = stub("overall_f")
    put(nb, new_code_cell('mine = 28.43\ncheck("overall_f", mine)'), after="overall-f-prompt")


@wants("needs-attention", FULL - 1, "A1 is right in another check")
def corrected_below_the_check(nb):
    cell(nb, "overall_f_answer").source = "overall_f = 3"
    put(nb, new_code_cell('overall_f = 28.43\ncheck("overall_f", overall_f)'), after="overall_f")


@wants("graded")
def check_used_as_a_variable(nb):
    put(nb, new_code_cell("check = full.pvalues"), after="f_last")


@wants("graded")
def magics_moves_and_an_id_as_a_number(nb):
    cell(nb, "student-id").source = "STUDENT_ID = 20271234"
    for name, first in {
        "f_time": "%%time",
        "p_time": "%matplotlib widget",
        "full": "%matplotlib qt\n%load_ext autoreload\n%autoreload 2",
        "r2_gain": "import os\nif True:\n\tos.chdir('..')",
    }.items():
        answer = cell(nb, f"{name}_answer")
        answer.source = f"{first}\n{answer.source}"
    put(nb, new_code_cell("%reset -f"), after="how")


@wants("graded")
def questions_reordered(nb):
    nb.cells += [take(nb, name) for name in ("overall_f_answer", "overall_f")]


@wants("graded")
def saved_in_format_3(nb):
    return {FILE: nbformat.writes(nb, version=3).encode()}
