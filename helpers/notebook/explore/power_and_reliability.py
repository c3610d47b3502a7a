"""Power against sample size, and what unreliable measures do to it."""

from matplotlib.figure import Figure

from helpers import formulas, plots
from helpers.notebook.explore._panel import Explorer, slider

SIZES = range(10, 601, 10)


def power_and_reliability() -> Explorer:
    """Draw the power to find one correlation, with perfect measures and with real ones."""

    def draw(figure: Figure, r: float, reliability: float) -> None:
        ax = figure.subplots()
        for at, (name, value) in enumerate(
            {"Perfect measures": 1, "Your measures": reliability}.items()
        ):
            observed = formulas.attenuated_r(r, reliability_x=value, reliability_y=value)
            f2 = formulas.f_squared(observed**2)
            ax.plot(
                SIZES,
                [formulas.power(f2, n=n, k=1) for n in SIZES],
                color=plots.PALETTE[at],
                linestyle=plots.LINESTYLES[at],
                label=f"{name}: r = {observed:.2f}, needs {formulas.sample_size(f2, k=1):,} people",
            )
        ax.axhline(0.8, color="0.4", linewidth=0.8)
        ax.set(xlabel="People in the study", ylabel="Power", ylim=(0, 1.02))
        ax.legend(loc="best", title="For a power of .80")

    return Explorer(
        draw,
        r=slider("True correlation", 0.1, 0.6, start=0.3, step=0.05),
        reliability=slider("Reliability of both measures", 0.4, 1.0, start=0.7, step=0.05),
        alt="Two curves of power against sample size. With unreliable measures it is lower.",
    )
