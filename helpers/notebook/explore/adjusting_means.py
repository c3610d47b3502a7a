"""How raw group means move to adjusted means."""

from typing import Any

from matplotlib.figure import Figure

from helpers import formulas, plots
from helpers.notebook.explore._panel import Explorer, menu, slider


def adjusting_means(fit: Any, factor: str) -> Explorer:
    """Slide each group's mean along the common slope, for one covariate or for all together."""
    model = formulas.read_fit(fit)
    data, outcome = model.data, model.outcome
    covariates = tuple(name for name in model.numeric if name != factor)
    means = data.groupby(factor, observed=True)[[outcome, *covariates]].mean()
    raw = means[outcome]

    def draw(figure: Figure, chosen: tuple[str, ...], percent: int) -> None:
        names = list(chosen)
        slopes = formulas.ols(f"{outcome} ~ C({factor}) + {' + '.join(names)}", data).params[names]
        head_start = (means[names] - data[names].mean()) @ slopes
        left = head_start * (1 - percent / 100)
        adjusted, moved = raw - head_start, raw - head_start + left
        ax = figure.subplots()
        ax.axvline(0, color="0.3", linestyle="--", linewidth=1)
        for place, group in enumerate(means.index):
            colour = plots.PALETTE[place % len(plots.PALETTE)]
            look: dict[str, Any] = {
                "color": colour,
                "marker": plots.MARKERS[place % len(plots.MARKERS)],
                "markersize": 8,
                "linestyle": "none",
            }
            ax.plot([head_start[group], 0], [raw[group], adjusted[group]], ":", color=colour)
            ax.plot(head_start[group], raw[group], markerfacecolor="white", **look)
            label = f"{group}: {raw[group]:,.0f} → {moved[group]:,.0f}"
            ax.plot(left[group], moved[group], label=label, **look)
        ax.set(xlabel=f"Head start in {outcome} from the covariates", ylabel=f"Mean {outcome}")
        ax.margins(0.08)
        ax.legend(title="Raw (hollow) → moved (filled)", loc="center left", bbox_to_anchor=(1, 0.5))

    choices = [("all the covariates", covariates), *((name, (name,)) for name in covariates)]
    return Explorer(
        draw,
        chosen=menu("Adjust for", choices),
        percent=slider("Adjustment made (%)", 0, 100, start=100, step=10),
        size=(8.5, 3.8),
        alt="Each group's raw mean slides along a line of the common slope to its adjusted mean.",
    )
