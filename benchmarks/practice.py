"""How long a practice problem takes to appear, and to be checked, for every template.

python benchmarks/practice.py
"""

import statistics
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

from helpers.checking import judge
from helpers.practising import posing, topics

SEEDS = 3


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return call(*arguments), 1000 * (time.process_time() - started)


def main() -> None:
    import_module("statsmodels.formula.api")  # as every lesson has done by then
    warnings.simplefilter("ignore")
    times = {"to appear": [], "key, at the first check": [], "each check": []}
    for template in topics.templates():
        for seed in range(SEEDS):
            problem, appear = timed(posing.pose, [template], None, seed)
            key, keyed = timed(getattr, problem, "_key")
            wrong = key.mistakes[-1].values[0] if key.mistakes else key.right[0]
            for name, taken in zip(
                times, (appear, keyed, timed(judge, wrong, key)[1]), strict=True
            ):
                times[name].append((taken, template.name))
    print(f"{len(times['to appear'])} problems; CPU time in ms")
    for name, found in times.items():
        values = [taken for taken, _ in found]
        most, slowest = max(found)
        median, high = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(f"{name:24} median {median:5.1f}  95% {high:5.1f}  most {most:5.0f} ({slowest})")


if __name__ == "__main__":
    main()
