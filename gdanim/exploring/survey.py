"""Every column of a table, described and set against the target."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data import choosing
from gdanim.data.choosing import Key
from gdanim.data.classes import Coded, as_feature, as_target
from gdanim.data.columns import Column
from gdanim.data.dataset import Variable
from gdanim.data.loading import check_has_rows, check_usable, names_among
from gdanim.data.observations import read_observations
from gdanim.data.readers.sources import open_table
from gdanim.data.table import Table, quoted
from gdanim.errors import InputError
from gdanim.settings import ReadSettings


class Profile(NamedTuple):
    variable: Variable  # its name is unique in the survey
    key: str  # what selects it as --x or --y
    missing: int
    remark: str  # what it holds
    values: Floats | None = None  # NaN where missing; None if it cannot be fitted
    r: float | None = None


class Survey(NamedTuple):
    name: str
    rows: int
    target: Profile
    others: list[Profile]  # the most correlated first
    best: Profile | None
    notes: list[str]


def has_no_order(variable: Variable) -> bool:
    """Pearson's r with the codes of three classes would depend on how they are spelt."""
    return len(variable.labels) > 2


def measure_against(variable: Variable) -> choosing.Measure:
    return choosing.correlation_ratio if has_no_order(variable) else choosing.correlation


def survey(data: Any, x: Sequence[Key], y: Key | None, read: ReadSettings, positive: str | None) -> Survey:
    """The columns `x`, or all of them, against `y`. Each r uses the rows that have both values."""
    with open_table(data, read, names_among(x, y)) as (table, name, usual):
        key = usual[-1] if usual and y is None else y
        target = None if key is None else choosing.place_of(key, table)
        named = [choosing.place_of(key, table) for key in x]
        places = dict.fromkeys([*named, target]) if named and target is not None else range(len(table.names))
        columns = read_observations(table, list(places), read.missing)
        check_has_rows(table, columns)
        if target is None:
            target = choosing.choose_target(table, columns, named)
        table.check_used([*named, target])
        notes = list(table.notes)
        if y is None:
            notes.append(f"y is {quoted(columns[target].name)}. Set --y to use another.")
        check_usable(columns[target])
        choosing.check_varies(columns[target])
        goal = as_target(columns[target], positive, None)
    notes += (*columns[target].notes, *goal.notes)
    measure = measure_against(goal.variable)
    uses = Counter(map(table.name_of, range(len(table.names))))

    def profile(place: int, remark: str, coded: Coded | None) -> Profile:
        column = columns[place]
        is_unique = uses[column.name] == 1
        variable = coded.variable if coded else Variable(column.name)
        if not is_unique:
            variable = Variable(f"{column.name} (column {place + 1})", variable.is_date, variable.labels)
        key = choosing.key_of(table, place)
        if coded is None:
            return Profile(variable, key, column.missing, remark)
        r = measure(coded.values, goal.values)
        return Profile(variable, key, column.missing, remark, coded.values, None if np.isnan(r) else r)

    profiles = {}
    for place in dict.fromkeys(named or columns):
        column = columns[place]
        if place != target and (table.names[place] or column.missing < len(column.values)):
            profiles[place] = profile(place, *_described(table, place, column, is_asked_for=bool(named)))
            notes += [column.problem] if column.problem and column.kind != "text" else column.notes
    if not profiles:
        raise InputError(f"{table.source} has no column to set against {quoted(columns[target].name)}.")
    ranked = [place for place, found in profiles.items() if found.r is not None]
    candidates = choosing.feature_candidates(table, {place: columns[place] for place in ranked}, target)
    choices = {place: columns[place] for place in candidates or ranked}
    best = profiles[choosing.strongest(choices, list(choices), goal.values, measure)[0]] if choices else None
    others = sorted(profiles.values(), key=lambda found: 1 if found.r is None else -abs(found.r))
    notes += table.encoding_doubts(
        [goal.variable.name, *(p.variable.name + p.remark for p in others), *notes]
    )
    return Survey(name, len(goal.values), profile(target, _holds(goal.variable), goal), others, best, notes)


def _holds(variable: Variable) -> str:
    if has_no_order(variable):
        return f"{len(variable.labels)} classes"
    if variable.labels:
        return f"1 is {quoted(variable.labels[1], 20)}, 0 is {quoted(variable.labels[0], 20)}"
    return "dates" if variable.is_date else "numbers"


def _described(table: Table, place: int, column: Column, is_asked_for: bool) -> tuple[str, Coded | None]:
    """What a column holds, and its values if they can be fitted."""
    if column.kind == "text" and len(column.labels) > 2:
        return f"text, {len(column.labels):,} values", None
    if column.problem and column.kind != "text":
        return "unreadable", None
    if not choosing.varies(column.values):
        return "empty" if column.missing == len(column.values) else "constant", None
    if choosing.is_named_index(table, place, column) and not is_asked_for:
        return "an index", None
    coded = as_feature(column)
    return _holds(coded.variable), coded
