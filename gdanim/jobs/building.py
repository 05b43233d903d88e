"""Rendering a whole recipe, skipping what has not changed."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from gdanim.errors import GdanimError, InputError
from gdanim.files import Claims, PathLike, expanded, resolved
from gdanim.jobs import filming
from gdanim.jobs.built import Built, BuiltFilm, BuiltSite, name_of
from gdanim.jobs.job import Job
from gdanim.jobs.ledger import Ledger
from gdanim.jobs.recipes import Film, read_recipe
from gdanim.jobs.site import own_page, player_for, publish
from gdanim.jobs.site.publishing import SiteFolder
from gdanim.jobs.workers import render_all

MOST_MISTAKES_LISTED = 10


def build(
    recipe: PathLike,
    *,
    site: PathLike | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Built]:
    """Render every animation in a recipe and, with `site`, write an index of them to that folder.

    A mistake in the recipe itself raises InputError before anything is rendered. After that, an
    animation that fails does not stop the others: see each `status`. The results of a film and
    then of a site come last.
    """
    path = expanded(recipe)
    all_jobs, film = read_recipe(path)
    folder = resolved(path.parent)
    ledger = Ledger(folder / path.name)
    waiting = _checked(all_jobs, film, path, ledger, force)
    names = [
        name_of(job) or f"{film and film.path}, chapter {number}"
        for number, job in enumerate(all_jobs, start=1)
    ]
    count, pages = len(all_jobs), []
    site_folder = None if site is None else SiteFolder(site, path)
    if site_folder:
        pages = _add_players(all_jobs, names, waiting, path, ledger, force)
    results = [Built(name, "unchanged") for name in names]
    try:
        if waiting:
            progress = progress or (lambda done, total: None)
            progress(0, len(waiting))
            with closing(render_all({index: all_jobs[index] for index in waiting}, folder, jobs)) as finished:
                for done, (index, result, written) in enumerate(finished, start=1):
                    results[index] = replace(result, name=results[index].name)
                    if result.status == "built":
                        ledger.note(_entry_of(all_jobs[index]), waiting[index], written)
                    progress(done, len(waiting))
        results, players = results[:count], results[count:]
        if film:
            results.append(_build_film(film, all_jobs, results, folder, ledger))
    finally:
        ledger.save()
    if site_folder:
        failure = _held_back(site_folder, results, players)
        results.append(failure or _build_site(site_folder, folder / path.name, all_jobs[:count], pages, film))
    return results


def _add_players(
    jobs: list[Job], names: list[str], waiting: dict[int, str], recipe: Path, ledger: Ledger, force: bool
) -> list[str]:
    """Return each job's page. For one that writes none, a job that does is added, in place."""
    pages: list[str] = []
    added: set[str] = set()
    for job, name in list(zip(jobs, names, strict=True)):
        if page := own_page(job):
            pages.append(page)
            continue
        player = player_for(job, recipe, ledger)
        (page,) = player.output
        pages.append(page)
        if page not in added:
            added.add(page)
            with _as_a_mistake_in(recipe):
                _check_inside(page, job.folder)
            fingerprint = ledger.fingerprint(player)
            if force or not ledger.is_current(page, fingerprint):
                waiting[len(jobs)] = fingerprint
            jobs.append(player)
            names.append(name)
    return pages


def _held_back(site: SiteFolder, results: list[Built], players: list[Built]) -> BuiltSite | None:
    """A site is written only when all that it shows is whole. A player's failure is listed nowhere else."""
    causes = [(f"{each.name} failed.", each) for each in results if each.error]
    causes += [(f"the player of {each.name} failed: {each.error}", each) for each in players if each.error]
    if not causes:
        return None
    cause, failed = causes[0]
    return BuiltSite(os.fspath(site.path), "failed", f"It was not written, since {cause}", failed.exit_code)


def _build_site(
    site: SiteFolder, recipe: Path, jobs: list[Job], pages: list[str], film: Film | None
) -> BuiltSite:
    name = os.fspath(site.path)
    try:
        has_changed = publish(site, recipe, jobs, pages, film)
    except GdanimError as problem:
        return BuiltSite(name, "failed", str(problem), problem.exit_code)
    if kept := [page for job, page in zip(jobs, pages, strict=True) if not own_page(job)]:
        filming.remove_other_parts(kept, recipe.parent)
    return BuiltSite(name, "built" if has_changed else "unchanged")


def _entry_of(job: Job) -> str:
    """Its name in the ledger."""
    return ", ".join(filter(None, [name_of(job), job.film_part]))


def _build_film(film: Film, jobs: list[Job], results: list[Built], folder: Path, ledger: Ledger) -> BuiltFilm:
    if failed := [result for result in results if result.status == "failed"]:
        error = "It was not written, since one of its animations failed."
        return BuiltFilm(film.path, "failed", error, failed[0].exit_code)
    parts = [job.film_part for job in jobs if job.film_part]
    made_from = _film_fingerprint(jobs)
    if all(result.status == "unchanged" for result in results) and ledger.is_current(film.path, made_from):
        return BuiltFilm(film.path, "unchanged")
    try:
        output = filming.join_film(film, parts, folder)
    except GdanimError as error:
        return BuiltFilm(film.path, "failed", str(error), error.exit_code)
    filming.remove_other_parts(parts, folder)
    ledger.keep_only({*map(_entry_of, jobs)})
    ledger.note(film.path, made_from, [os.fspath(expanded(film.path))])
    return BuiltFilm(film.path, "built", outputs=[output])


def _checked(jobs: list[Job], film: Film | None, recipe: Path, ledger: Ledger, force: bool) -> dict[int, str]:
    """Check the whole recipe, and return the fingerprint of each job that needs rendering, by index.

    Each job is given its part of the film, in place. With no film, one that names no output is given one.
    """
    folder = resolved(recipe.parent)
    claims = Claims(folder)
    sources = {recipe.name}
    for job in jobs:
        with suppress(InputError):  # a faulty style, which is listed below
            sources.update(job.sources)
    for source in sources:
        claims.protect(source, "an input of this recipe")
    if film:
        with _as_a_mistake_in(recipe):
            _check_inside(film.path, folder)
            claims.claim(film.path, "the recipe's film")
    waiting: dict[int, str] = {}
    mistakes: dict[str, list[int]] = {}
    for index, job in enumerate(jobs):
        number = index + 1
        try:
            if not film:
                job = _with_an_output(job, recipe.stem if len(jobs) == 1 else f"{recipe.stem}-{number}")
            _confine(job, folder, claims, role=f"already written by animation {number}")
            fingerprint = ledger.fingerprint(job)
            if film:
                part = filming.part_for(recipe, fingerprint)
                _check_inside(part, folder)
                job = replace(job, film_part=part)
            jobs[index] = job
            # A job that is current passed this check when it was built, and the check loads numpy.
            if force or not ledger.is_current(_entry_of(job), fingerprint):
                from gdanim.jobs.checking import check_job

                check_job(job, folder)
                waiting[index] = fingerprint
        except InputError as error:
            mistakes.setdefault(str(error), []).append(number)
    if mistakes:
        raise InputError(_listing(mistakes, recipe))
    if film and (waiting or not ledger.is_current(film.path, _film_fingerprint(jobs))):
        with _as_a_mistake_in(recipe):
            filming.check_alike(jobs)
    return waiting


def _film_fingerprint(jobs: list[Job]) -> str:
    return " ".join(str(job.film_part) for job in jobs if job.film_part)


@contextmanager
def _as_a_mistake_in(recipe: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{recipe}: {error}\nNothing was rendered.") from None


def _listing(mistakes: dict[str, list[int]], recipe: Path) -> str:
    """A line for each mistake. One among the shared options shows in many animations, and is said once."""
    lines = [
        f"{recipe}: animation {first}{f' and {len(others):,} more' if others else ''}: {message}"
        for message, (first, *others) in mistakes.items()
    ]
    if len(lines) > MOST_MISTAKES_LISTED:
        lines[MOST_MISTAKES_LISTED:] = [f"{len(lines) - MOST_MISTAKES_LISTED:,} more are not listed."]
    return "\n".join([*lines, "Nothing was rendered."])


def _with_an_output(job: Job, stem: str) -> Job:
    if job.output:
        return job
    from gdanim.export import default_suffix

    return replace(job, output=(stem + default_suffix(job.picture, job.embed),))


def _confine(job: Job, folder: Path, claims: Claims, role: str) -> None:
    """A recipe may come from anyone: it writes only inside its folder, and never over what it reads."""
    if "-" in job.inputs.values():
        raise InputError("A recipe cannot read standard input. Name a file, or type the data in.")
    for output in job.outputs:
        _check_inside(output, folder)
        claims.claim(output, role)


def _check_inside(output: str, folder: Path) -> None:
    # Away from Windows, C:/talks would pass for a folder named "C:".
    is_foreign = PureWindowsPath(output).is_absolute() and not Path(output).is_absolute()
    if is_foreign or not resolved(folder / expanded(output)).is_relative_to(folder):
        raise InputError(f"{output} is outside the recipe's folder, where a recipe may not write.")
