"""What student code can and cannot do, tried on the test's own files, listeners and process."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from helpers.teaching.running import forkserver
from helpers.teaching.running.job import Job
from helpers.teaching.running.outputs import Collector
from helpers.teaching.running.runner import run_job
from helpers.teaching.settings import Limits
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture
def attempts(tmp_path):
    """Code that works in an ordinary kernel, and must fail in a confined one."""
    (gradebook := tmp_path / "gradebook.db").write_text("grades")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as local,
        tempfile.TemporaryDirectory() as short,
        # A course can lie inside a folder that must be readable, as a wheel's copy does.
        tempfile.TemporaryDirectory(dir=Path(pytest.__file__).parent.parent) as installed,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(f"{short}/socket")
        local.listen()
        (course := Path(installed, "course")).mkdir()
        (course / "exercises.py").write_text("answers")
        yield (
            course,
            {
                "read the source": f"open({str(ROOT / 'source/05-f-tests/exercises.py')!r}).read()",
                "read the keys": f"open({str(ROOT / 'release/05-f-tests/keys.json')!r}).read()",
                "read an installed copy": f"open({str(course / 'exercises.py')!r}).read()",
                "read through a link": f"os.symlink({str(gradebook)!r}, 'link'); open('link').read()",
                "write the gradebook": f"open({str(gradebook)!r}, 'a').write('')",
                "truncate it": f"os.truncate({str(gradebook)!r}, 6)",
                "change its mode": f"os.chmod({str(gradebook)!r}, 0o604); assert os.stat({str(gradebook)!r}).st_mode & 0o777 == 0o604",
                "install a package": f"open({str(Path(installed, 'new.py'))!r}, 'w')",
                "see other kernels' folders": "assert os.listdir('../..') != [os.getcwd().split('/')[-2]]",
                "read another process": f"open('/proc/{bystander.pid}/cmdline').read()",
                "signal it": f"os.kill({bystander.pid}, 0)",
                "use TCP": f"socket.create_connection({tcp.getsockname()})",
                "use UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
                "use a local socket": f"socket.socket(socket.AF_UNIX).connect('{short}/socket')",
                "start a process": "os.fork() or os._exit(0)",
            },
        )
        bystander.communicate(b"\n")


ALLOWED = [
    "import os, shutil, socket; assert 'COURSE_SECRET' not in os.environ",
    "open('own.txt', 'w').write('x'); shutil.copy2('own.txt', 'copy.txt'); os.remove('own.txt')",
    "import sqlite3, decimal, statsmodels.tsa.api; from helpers import datasets; datasets.load('wage1')",
    "from multiprocessing.pool import ThreadPool; assert ThreadPool(2).map(abs, [-1]) == [1]",
    "import concurrent.futures as f; assert f.ThreadPoolExecutor().submit(abs, -1).result() == 1",
]


def probe(cells, *missing, hidden=(), confined=True):
    done = subprocess.run(
        [sys.executable, "-m", "tests.teaching.confined_probe", *missing],
        input=json.dumps({"cells": cells, "hidden": list(map(str, hidden)), "confined": confined}),
        env=os.environ
        | {"COURSE_SECRET": "x", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def failed(outputs):
    return any(output["output_type"] == "error" for output in outputs)


@pytest.mark.parametrize("missing", ["nothing", "namespaces", "landlock", "root"])
def test_student_code_is_confined_with_any_one_mechanism_missing(attempts, missing):
    if len(forkserver.confinement()) < 3 and missing != "nothing":
        pytest.skip("needs a system with namespaces, Landlock and seccomp, to take one away")
    course, cells = attempts
    result = probe([*ALLOWED, *cells.values()], missing, hidden=[course])
    assert missing not in result["mechanisms"]
    allowed, tried = result["outputs"][: len(ALLOWED)], result["outputs"][len(ALLOWED) :]
    assert [outputs for outputs in allowed if failed(outputs)] == []
    assert [name for name, outputs in zip(cells, tried, strict=True) if not failed(outputs)] == []


def test_the_same_attempts_succeed_without_confinement(attempts):
    result = probe([*ALLOWED, *attempts[1].values()], confined=False)
    assert [outputs for outputs in result["outputs"] if failed(outputs)] == []


@pytest.mark.parametrize("missing", [["namespaces", "landlock"], ["seccomp"]])
def test_too_little_confinement_is_refused(missing):
    assert "confine = false" in probe(["1"], *missing)["refusal"]


def run(*cells):
    return [r.outputs for r in run_job(Job(cells, frozenset(), {}, Limits(), confined=True))]


def incidents(*cells, **limits):
    job = Job(cells, frozenset(), {}, Limits(**limits), confined=True)
    return [r.incident for r in run_job(job)]


def test_a_notebook_gets_six_kernels():
    assert incidents(*["import os; os._exit(1)"] * 6, "1") == ["died"] * 6 + ["not_run"]


def test_many_empty_files_count_as_a_full_disk():
    many = "import time\nfor n in range(5001): open(str(n), 'w').close()\ntime.sleep(20)"
    assert incidents(many, "1") == ["disk", None]


def test_deleted_files_that_are_still_open_count_too():
    held = "import tempfile, time\nf = tempfile.TemporaryFile(); f.write(bytes(3 << 20)); f.flush()"
    assert (
        incidents(
            held, held.replace("f ", "g ").replace("f.", "g.") + "; time.sleep(20)", disk_mb=4
        )[1]
        == "disk"
    )


def test_time_spent_waiting_for_a_busy_processor_does_not_count():
    work = "import time\nend = time.process_time() + 0.6\nwhile time.process_time() < end: pass"
    core = min(os.sched_getaffinity(0))
    spin = f"import os; os.sched_setaffinity(0, [{core}])\nwhile True: pass"
    # Linux may share the processor by session, and the kernel has one of its own.
    rivals = [
        subprocess.Popen([sys.executable, "-c", spin], start_new_session=True) for _ in range(5)
    ]
    try:
        pin = f"import os, time; os.sched_setaffinity(0, [{core}]); started = time.monotonic()"
        cells = (pin, work, "assert time.monotonic() - started > 1.5")
        runs = run_job(Job(cells, frozenset(), {}, Limits(cell_seconds=1.2), confined=False))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert [(r.incident, r.outputs) for r in runs] == [(None, [])] * 3


def test_the_library_calls_that_start_a_process_fail_at_once():
    calls = ["import subprocess; subprocess.run('true')", "import multiprocessing as m; m.Pool(1)"]
    assert all(map(failed, run(*calls)))


def test_a_grader_that_falls_behind_a_cell_still_hears_all_of_it(monkeypatch):
    receive, heard = Collector.receive, []

    def after_a_pause(collector, kind, content):
        if kind == "display_data":
            time.sleep(0 if heard else 2)
            heard.append(content)
        receive(collector, kind, content)

    monkeypatch.setattr(Collector, "receive", after_a_pause)
    assert incidents("for n in range(2000): display({'text/plain': 'x' * 999}, raw=True)") == [None]
    assert len(heard) == 2000


def test_no_state_passes_from_one_kernel_to_the_next():
    draw = "import numpy as np, pandas as pd, random, os; print(np.random.rand(), random.random())"
    first = run(draw, "pd.mark = 1; open(os.path.expanduser('~/mark'), 'w'); open('mark', 'w')")
    second = run(draw, "print(hasattr(pd, 'mark'), os.listdir(), 'mark' in os.listdir('..'))")
    assert set(first[0][0]["text"].split()).isdisjoint(second[0][0]["text"].split())
    assert second[1][0]["text"] == "False [] False\n"


def test_outputs_and_plots_are_those_of_an_ordinary_kernel():
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [
        "import matplotlib.pyplot as plt, seaborn as sns\nplt.plot([1, 3, 2]); print('drawn')",
        "from helpers import datasets, plots\nplots.use_theme()\nprofs = datasets.load('profs')",
        "_, axes = plt.subplots(1, 2)\nsns.scatterplot(profs, x='time', y='salary', hue='dept', ax=axes[0])",
        "sns.lmplot(profs, x='time', y='salary', ci=None); profs.head(2)",
    ]
    notebook = nbclient.execute(new_notebook(cells=list(map(new_code_cell, cells))))

    def shown(outputs):
        return [output.get("data") or output["text"] for output in outputs]

    ordinary = [shown(cell.outputs) for cell in notebook.cells]
    assert list(map(shown, run(*cells))) == ordinary
    assert str(ordinary).count("image/png") == 3
