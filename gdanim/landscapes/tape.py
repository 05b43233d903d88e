"""Arithmetic that is written down once, as a list of instructions, and then run at many points."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Runner = Callable[[list[float]], Sequence[float]]


class _Instruction(NamedTuple):
    """Its operands and its result are places in a list of values."""

    result: int
    function: Callable[..., float]
    first: int
    second: int | None = None


class Term:
    """A number times the value in one place of a tape. Arithmetic on terms adds to the tape."""

    def __init__(self, tape: "Tape", factor: float, place: int | None = None) -> None:
        """With no place, it is the number alone."""
        self.tape, self.factor, self.place = tape, factor, place

    def through(self, function: Callable[..., float], *others: "Term") -> "Term":
        places = [self.tape.place_of(term) for term in (self, *others)]
        return Term(self.tape, 1.0, self.tape.result_of(function, *places))

    def _as_term(self, other: "Term | float") -> "Term":
        return other if isinstance(other, Term) else Term(self.tape, float(other))

    def __mul__(self, other: "Term | float") -> "Term":
        """The numbers are multiplied now, so that 100·2·x takes one product at each point."""
        other = self._as_term(other)
        if self.place is None or other.place is None:
            place = other.place if self.place is None else self.place
        else:
            place = self.tape.result_of(operator.mul, self.place, other.place)
        return Term(self.tape, self.factor * other.factor, place)

    def __add__(self, other: "Term | float") -> "Term":
        other = self._as_term(other)
        if self.place == other.place:
            return Term(self.tape, self.factor + other.factor, self.place)
        return self.through(operator.add, other)

    def __neg__(self) -> "Term":
        return self * -1

    def __sub__(self, number: float) -> "Term":
        return self + -number

    def __truediv__(self, other: "Term") -> "Term":
        return self.through(operator.truediv, other)

    def __rtruediv__(self, number: float) -> "Term":
        return self._as_term(number) / self

    def __pow__(self, other: "Term | float") -> "Term":
        other = self._as_term(other)
        return self if other.place is None and other.factor == 1 else self.through(math.pow, other)


class Tape:
    """Its first places hold the variables. Nothing is written on it twice."""

    def __init__(self, size: int) -> None:
        self.variables = [Term(self, 1.0, place) for place in range(size)]
        self._values: list[float] = []  # after the variables: each number, or room for a result
        self._places: dict[object, int] = {}
        self._instructions: list[_Instruction] = []

    def _place_for(self, key: object, value: float) -> int:
        if key not in self._places:
            self._places[key] = len(self.variables) + len(self._values)
            self._values.append(value)
        return self._places[key]

    def result_of(self, function: Callable[..., float], *places: int) -> int:
        key = (function, *places)
        if key not in self._places:
            self._instructions.append(_Instruction(self._place_for(key, math.nan), function, *places))
        return self._places[key]

    def place_of(self, term: Term) -> int:
        if term.place is not None and term.factor == 1:
            return term.place
        number = self._place_for(term.factor, term.factor)
        return number if term.place is None else self.result_of(operator.mul, number, term.place)

    def runner(self, wanted: Sequence[Term]) -> Runner:
        """From the variables' values to those of these terms. It skips whatever they do not need."""
        outputs = [self.place_of(term) for term in wanted]
        needed: set[int | None] = set(outputs)
        instructions: list[Any] = []
        for instruction in reversed(self._instructions):
            if instruction.result in needed:
                needed |= {instruction.first, instruction.second}
                instructions.append(tuple(instruction))  # a plain tuple is quicker to unpack
        instructions.reverse()
        rest, first_output = self._values, slice(outputs[0], outputs[0] + 1)
        # Given one place, itemgetter would give a bare number.
        chosen: Any = operator.itemgetter(*outputs) if outputs[1:] else operator.itemgetter(first_output)

        def run(point: list[float]) -> Any:
            values = point + rest
            for result, function, first, second in instructions:
                if second is None:
                    values[result] = function(values[first])
                else:
                    values[result] = function(values[first], values[second])
            return chosen(values)

        return run
