# shim: the old names, until the scene is on the new contracts
# ruff: noqa
# mypy: ignore-errors
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.descent.record import Record
from gdanim.landscapes.landscape import Landscape
from gdanim.models.objective import Objective
from gdanim.models.rows import TrainingRows
from gdanim.models.table import TableObjective as Problem
from gdanim.words.catalogue import WORDS, Message

Problem.logistic = property(lambda self: self.classifies)
Problem.basis = property(lambda self: self.model.basis)
Problem.plain = lambda self, thetas: self.coefficients.of(thetas)
Problem.output = lambda self, scores: self.loss.outputs(self.training.unscaled(scores))
Problem.y_spread = property(lambda self: self.training.y_spread)
Problem.y_centre = property(lambda self: self.training.y_centre)
Problem.steepest = property(lambda self: self._steepest)
Objective.names = property(lambda self: self.parameter_names(WORDS.notation))
Objective.objective = property(lambda self: self)
TrainingRows.__getitem__ = lambda self, rows: self.indices[rows]
Message.__add__ = lambda self, text: WORDS.say(self) + text
Record.trouble = property(lambda self: self.verdict.trouble and WORDS.say(self.verdict.trouble))
Record.has_sunk = property(lambda self: self.ends_below_zero)
