"""The symbols that stand for things, which differ from course to course."""

from dataclasses import dataclass

from gdanim.words.numbers import subscript


@dataclass(frozen=True)
class Notation:
    """Each symbol can be used in any of the catalogue's messages, as in "{alpha} = {lr}"."""

    theta: str = "θ"
    alpha: str = "α"
    J: str = "J"
    beta: str = "β"
    epsilon: str = "ε"
    decay: str = "λ"
    y_hat: str = "ŷ"

    def parameter(self, number: int) -> str:
        return self.theta + subscript(number)
