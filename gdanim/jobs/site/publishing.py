"""A site's folder, in which gdanim replaces and removes only the files that it left there."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from gdanim.errors import InputError, OutputError
from gdanim.files import PathLike, Staging, check_folder_writable, expanded, reporting, resolved

INDEX = "index.html"
MANIFEST = ".gdanim-site.json"  # the recipe's name and place, and the digest of each file as it was left


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _place_of(recipe: Path, site: Path) -> str:
    """The way from the site to the recipe, which stays if both move. Hashed, since a site is public."""
    way = resolved(recipe.parent)
    with suppress(ValueError):  # on Windows, there is none from one drive to another
        way = Path(os.path.relpath(way, resolved(site)))
    return hashlib.sha256(os.fsencode(way.as_posix())).hexdigest()


class SiteFolder:
    def __init__(self, path: PathLike, recipe: Path) -> None:
        """Refuses what can be known before anything is rendered."""
        if not os.fspath(path) or "\0" in os.fspath(path):
            raise InputError("--site takes the name of a folder, such as --site public.")
        self.path, self._recipe = expanded(path), recipe.name
        with reporting(self.path):
            self._place = _place_of(recipe, self.path)
            nearest = next(each for each in (self.path, *self.path.parents) if os.path.lexists(each))
            check_folder_writable(nearest)
            self._check_free([INDEX])

    def _present(self, name: str) -> str | None:
        """The digest of a plain file that is there."""
        path = self.path / name
        return _digest(path) if path.is_file() and not path.is_symlink() else None

    def _own(self) -> set[str]:
        """The files that are still as this recipe's last build left them."""
        recipe, place, digests, names = self._recipe, self._place, {}, []
        with suppress(OSError, ValueError, TypeError, KeyError):  # with no manifest, none is
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            recipe, place, digests = manifest["recipe"], manifest["place"], dict(manifest["files"])
            names = os.listdir(self.path)
        if (recipe, place) != (self._recipe, self._place):
            elsewhere = " from another folder" if recipe == self._recipe else ""
            raise OutputError(
                f"{self.path} holds the site of {recipe}{elsewhere}. "
                f"Give --site another folder, or delete that site with its {MANIFEST}."
            )
        return {name for name in names if digests.get(name) and digests[name] == self._present(name)}

    def _check_free(self, names: Collection[str]) -> set[str]:
        """Returns its own files, the only ones that may give way."""
        own = self._own()
        for name in names:
            if name not in own and name != MANIFEST and os.path.lexists(self.path / name):
                raise OutputError(
                    f"{self.path / name} is not gdanim's, or has been changed, so the site was not written. "
                    "Move or delete that file, or give --site another folder."
                )
        return own

    def replace_with(self, sources: Mapping[str, Path]) -> bool:
        """All at once or not at all, leaving alone what is up to date. Returns whether anything changed."""
        digests = {name: _digest(source) for name, source in sources.items()}
        changed = [name for name in sources if digests[name] != self._present(name)]
        own = self._check_free(changed)
        # A file that is there already may be the recipe's own output, which is not the site's to remove.
        copies = [name for name in (*own, *changed) if name in sources]
        files = {
            name: digests[name] for name in copies if resolved(sources[name]) != resolved(self.path / name)
        }
        if not changed and own == files.keys():
            return False
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with Staging() as staging:
            draft = staging.folder(self.path, lambda _, names: self._check_free(names) - sources.keys())
            draft.mkdir()
            for name in changed:
                shutil.copyfile(sources[name], draft / name)
            manifest = {"recipe": self._recipe, "place": self._place, "files": files}
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=1, sort_keys=True), "ascii")
        return True
