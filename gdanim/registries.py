"""The built-in pieces, by name. Adding one is a file of its own and a line here."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any


class Registry(Mapping[str, Any]):
    """Each entry is an object, or "module:attribute" to load one on first use, so --help needs no numpy."""

    def __init__(self, package: str, entries: Mapping[str, object]) -> None:
        self._package, self._entries = package, dict(entries)

    def __getitem__(self, name: str) -> Any:
        entry = self._entries[name]
        if not isinstance(entry, str):
            return entry
        module, _, attribute = entry.partition(":")
        return getattr(import_module(f"{self._package}.{module}"), attribute)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def resolve(self, name_or_object: object) -> Any:
        """What a name stands for. Anything else is the user's own piece, and stands for itself."""
        return self[name_or_object] if isinstance(name_or_object, str) else name_or_object
