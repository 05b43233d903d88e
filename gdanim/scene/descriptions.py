"""The runs in words: the title, the line under it, alt text and captions."""

from collections.abc import Sequence

import numpy as np

from gdanim.descent.landscape import Landscape
from gdanim.descent.problem import Problem
from gdanim.descent.race import shared_settings
from gdanim.descent.record import Record
from gdanim.notation import counted, significant, subscript
from gdanim.scene.artists.digits import finite
from gdanim.scene.run_styles import StyledRun

_OPENINGS = ("The ", "Step ")


def title_for(runs: Sequence[Record]) -> str:
    titles = {_subject_of(run) for run in runs}
    return titles.pop() if len(titles) == 1 else "Gradient descent"


def _subject_of(run: Record) -> str:
    if isinstance(run.problem, Landscape):
        return f"Gradient descent on {run.problem.name}"
    if run.dataset is None:
        return "Gradient descent"
    names = [feature.name for feature in run.dataset.features]
    features = " and ".join(names) if len(names) <= 2 else f"{len(names)} features"
    return f"Gradient descent: {run.dataset.target.name} from {features}"


def subtitle_for(styled_runs: Sequence[StyledRun]) -> str:
    runs = [styled_run.run for styled_run in styled_runs]
    parts = shared_settings(runs)
    if runs[0].dataset is not None:
        parts.append(counted(len(runs[0].dataset.y), "row"))
    for styled_run in styled_runs:
        if trouble := styled_run.run.trouble:
            parts = [part for part in parts if not trouble.startswith(part + " ")]
            rate = trouble.partition(" is ")[0]
            trouble = trouble.replace(rate, styled_run.label, 1) if rate in styled_run.label else trouble
            verb = "Diverges" if styled_run.run.status == "diverged" else "Stops"
            who = "" if len(runs) == 1 or styled_run.label in trouble else f" ({styled_run.label})"
            parts.append(
                f"{verb}{who}: "
                f"{trouble[0].lower() if trouble.startswith(_OPENINGS) else trouble[0]}{trouble[1:-1]}"
            )
            break
    return " · ".join(parts)


def theta_names(run: Record) -> list[str]:
    assert run.theta is not None
    return run.problem.names if run.problem else [f"θ{subscript(i)}" for i in range(run.theta.shape[1])]


def _story(run: Record) -> str:
    first, last = finite(run.cost)[[0, -1]]
    verb = "falls" if last < first else "rises" if last > first else "goes"
    story = f"cost {verb} from {significant(first, 2)} to {significant(last, 2)}"
    story += f" in {counted(run.steps, 'step')}"
    return story + {"converged": " and converges", "diverged": " and diverges"}.get(run.status, "")


def alt_text_for(title: str, styled_runs: Sequence[StyledRun]) -> str:
    opening = " ".join(title.split()).rstrip(".") or "Gradient descent"
    if len(styled_runs) > 1:
        stories = [f"{styled_run.label}: {_story(styled_run.run)}." for styled_run in styled_runs[:6]]
        return f"{opening}. {len(styled_runs)} runs are compared. {' '.join(stories)}"
    run = styled_runs[0].run
    text = f"{opening}. The {_story(run)}."
    if isinstance(run.problem, Problem) and len(run.coefficients) == 1 and run.status != "diverged":
        text += f" The final slope is {significant(run.coefficients[0], 3)}"
        text += f" and the intercept {significant(run.intercept, 3)}."
    return text


def caption_for(styled_run: StyledRun, moment: float) -> str:
    run = styled_run.run
    parts = [f"J = {significant(run.cost[run.row_at(moment)])}"]
    if run.theta is not None:
        theta = run.real_theta_at(moment)
        values = ", ".join(significant(value) for value in np.ravel(theta)[:6]) + (
            ", …" if len(theta) > 6 else ""
        )
        parts.insert(0, f"θ = ({values})")
    return f"{styled_run.label}: {', '.join(parts)}"
