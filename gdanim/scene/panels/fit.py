"""The `fit` panel: whichever picture of a model on its data suits the run."""

from gdanim.descent.record import Record
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.boundary import BoundaryPanel
from gdanim.scene.panels.class_curves import ClassCurvesPanel
from gdanim.scene.panels.curve import CurvePanel
from gdanim.scene.panels.own_class import OwnClassPanel
from gdanim.scene.panels.parity import ParityPanel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.panels.terrain import TerrainPanel

BY_PROBES: dict[str, type[Panel]] = {"curve": CurvePanel, "grid": BoundaryPanel, "rows": ParityPanel}


class FitPanel(Panel):
    needs = "a function of x alone, or a model's predictions (predict= in your own loop)"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        if run.problem and run.dataset is None:
            return TangentPanel if run.problem.size == 1 else None
        if not run.has_predictions:
            return None
        kind, has_output_per_class = run.probes.kind, run.probe_at(0).ndim == 2
        if has_output_per_class and kind == "rows":
            return OwnClassPanel
        if has_output_per_class and kind == "curve" and not run.scores:
            return ClassCurvesPanel
        return BY_PROBES[kind]

    @classmethod
    def can_share(cls, one: Record, other: Record) -> bool:
        if one.dataset is None or other.dataset is None:
            return TerrainPanel.can_share(one, other)
        if not one.dataset.has_rows_of(other.dataset) or one.classifies != other.classifies:
            return False
        if cls.class_for(one) is ClassCurvesPanel:
            return one is other
        # Boundaries can always be compared, but a probability and a score cannot share an axis.
        return one.probes.kind == "grid" or _output_scale(one) == _output_scale(other)


def _output_scale(run: Record) -> tuple[object, ...]:
    return (run.probe_at(0).ndim, *((*run.scores.levels, run.scores.threshold) if run.scores else ()))
