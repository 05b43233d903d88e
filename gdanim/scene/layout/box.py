"""A rectangle on the page. Lengths are in points, from the frame's bottom left corner."""

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def below(self, height: float) -> "Box":
        """What remains under a strip across the top."""
        return self._replace(top=self.top - height)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def meets(self, other: "Box") -> bool:
        is_across = self.left < other.right and other.left < self.right
        return is_across and self.bottom < other.top and other.bottom < self.top

    def within(self, other: "Box") -> "Box":
        """The part that both cover."""
        left, bottom = max(self.left, other.left), max(self.bottom, other.bottom)
        return Box(left, bottom, min(self.right, other.right), min(self.top, other.top))
