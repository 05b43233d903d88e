"""Cutting a user's text to a number of characters, of which the ellipsis is one."""


def cut_at_the_end(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def cut_in_the_middle(name: str, longest: int) -> str:
    """Long names often differ only at the end."""
    tail = longest // 3
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[-tail:]}"
