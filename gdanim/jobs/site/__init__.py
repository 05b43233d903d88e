"""A recipe as a static site: an index of its figures, each with its player, downloads and command."""

import os
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from gdanim.files import FRAME_NAME, expanded, reporting, resolved
from gdanim.jobs.command_line import build_command, command_for
from gdanim.jobs.filming import NAME_LENGTH
from gdanim.jobs.job import Job
from gdanim.jobs.ledger import Ledger
from gdanim.jobs.recipes import Film
from gdanim.jobs.site.index import Figure, index_page
from gdanim.jobs.site.publishing import INDEX, SiteFolder

ONLY_FOR_OUTPUTS = ("at", "max_size")  # options that a player beside the outputs does without
LONGEST_STEM = 50  # letters, which even at four bytes each leave a name that any disk takes


def own_page(job: Job) -> str | None:
    return next((name for name in job.output if name.lower().endswith(".html")), None)


def player_for(job: Job, recipe: Path, ledger: Ledger) -> Job:
    """The job that writes its player. The page is kept beside the recipe, and named for what it shows."""
    if job.output:
        picture = {name: value for name, value in job.picture.items() if name not in ONLY_FOR_OUTPUTS}
        job = replace(job, options=job.training | picture)
    job = replace(job, about=None, output=(), history=None, embed=None, film_part=None)
    return replace(job, output=(f".{recipe.name}.gdanim-site/{ledger.fingerprint(job)[:NAME_LENGTH]}.html",))


class _Files:
    """What the site will hold, under names that suit any server and tell nothing of the recipe's folders."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.sources: dict[str, Path] = {INDEX: scratch / INDEX}
        self._folder, self._scratch = folder, scratch

    def add(self, job: Job, output: str, name: str | None = None) -> tuple[str, list[str]]:
        """What to give -o for this output, and the site's names for its files."""
        source = self._folder / expanded(output)
        name = name or ("" if resolved(source) == self._folder else source.name)
        stem, suffix = (name, "/") if source.is_dir() else os.path.splitext(name)
        stem = re.sub(r"[^\w]+", "-", unicodedata.normalize("NFC", stem).lower())[:LONGEST_STEM].strip("-")
        for number in count(1):
            typed = (stem or "figure") + f"-{number}" * (number > 1) + suffix.lower()
            names = [typed[:-1] + ".zip"] if source.is_dir() else _files_of(job, typed)
            if self.sources.keys().isdisjoint(names):
                break
        if source.is_dir():
            self.sources[names[0]] = _zipped(source, self._scratch / names[0])
        else:
            sources = (self._folder / expanded(each) for each in _files_of(job, output))
            self.sources |= dict(zip(names, sources, strict=True))
        return typed, names


def _files_of(job: Job, output: str) -> list[str]:
    return replace(job, output=(output,), history=None).outputs


def _zipped(folder: Path, archive: Path) -> Path:
    """gdanim's frames alone, and with no dates, so that the same frames give the same bytes."""
    from gdanim.export.png import FRAME_MARK, mark_of  # loads numpy

    with zipfile.ZipFile(archive, "w") as file:
        for name in sorted(filter(FRAME_NAME.fullmatch, os.listdir(folder))):
            if mark_of(folder / name) == FRAME_MARK:
                file.writestr(zipfile.ZipInfo(name), (folder / name).read_bytes())
    return archive


def _figures(jobs: Sequence[Job], pages: Sequence[str], recipe: Path, files: _Files) -> list[Figure]:
    # Every output is named before any player, so that the outputs keep their own names.
    outputs = [{output: files.add(job, output) for output in job.output} for job in jobs]
    figures = []
    for number, (job, page, own) in enumerate(zip(jobs, pages, outputs, strict=True), start=1):
        added = list(own.values())
        stem = Path(added[0][0]).stem if added else f"{recipe.stem}-{number}"
        player = own.get(page) or files.add(job, page, f"{stem}.html")
        typed, names = zip(*added or [player], strict=True)
        command = command_for(job, typed) or build_command(recipe)
        figures.append(Figure(player[0], [name for each in names for name in each], command, job.about or ""))
    return figures


def publish(
    site: SiteFolder, recipe: Path, jobs: Sequence[Job], pages: Sequence[str], film: Film | None
) -> bool:
    """`pages` has each job's player, from the recipe's folder. Returns whether anything changed."""
    with reporting(site.path), tempfile.TemporaryDirectory() as scratch:
        files = _Files(recipe.parent, Path(scratch))
        whole = None
        if film:
            name, downloads = files.add(Job(), film.path)
            whole = Figure(name, downloads, build_command(recipe), "")
        figures = _figures(jobs, pages, recipe, files)
        page = index_page(recipe.stem, figures, whole, files.sources)
        files.sources[INDEX].write_bytes(page.encode("ascii", "xmlcharrefreplace"))
        return site.replace_with(files.sources)
