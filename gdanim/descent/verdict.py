"""How a run ended, as facts. The catalogue has the words."""

from dataclasses import dataclass, field
from typing import Any, Literal

from gdanim.words.catalogue import Message, message

Status = Literal["converged", "stopped", "diverged"]
# What went wrong. Each has a sentence under [trouble] in the catalogue, which its numbers fill in.
Cause = Literal[
    "domain",
    "no_step",
    "singular",
    "no_hessian",
    "no_bottom",
    "above_limit",
    "too_large",
    "too_noisy",
    "overshoots",
    "climbs",
    "uphill",
    "falls",
    "grows",
    "not_finite",
]


@dataclass(frozen=True)
class Verdict:
    status: Status = "stopped"
    reason: str = "steps"  # what ended the run
    cause: Cause | None = None
    numbers: dict[str, Any] = field(default_factory=dict)

    @property
    def trouble(self) -> Message | None:
        return None if self.cause is None else message(f"trouble.{self.cause}", **self.numbers)
