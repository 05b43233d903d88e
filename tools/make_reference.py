"""Writes the docs' reference tables from the settings, the commands and the registries.

A page marks a table's place with <!-- generated: NAME --> and <!-- end -->, and NAME is a key of TABLES.
Run this after changing an option, a limit, a built-in piece or a lesson; a test fails until you do.
"""

import inspect
import math
import re
from functools import partial
from pathlib import Path

import click

from gdanim import parsers, registries, settings, style
from gdanim.cli import cli
from gdanim.cli.options import SECTIONS
from gdanim.data import bundled, limits
from gdanim.descent.lengths import MAX_RACE_RECORD
from gdanim.descent.method import MAX_HESSIAN_SIDE
from gdanim.export.presets import MB
from gdanim.jobs import recipes
from gdanim.jobs.lessons import lesson_names, load_lesson
from gdanim.landscapes import formula, variables
from gdanim.landscapes.named import SURFACES
from gdanim.recording.recorded import LAST_STEP
from gdanim.recording.recorder import MAX_THETA
from gdanim.scene.assignments import MAX_PANELS
from gdanim.sweeps.scale import NUMERIC
from gdanim.words.languages import LANGUAGES

DOCS = Path(__file__).parents[1] / "docs"
PLACE = re.compile(r"(?s)(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)")

# The registries know the names but not what to say of them. A name without an entry stops the tool.
PANELS = {
    "fit": "The model on its data",
    "cost": "The cost at each step",
    "contour": "The path on a map of the cost",
    "surface": "The path on the cost as a landscape in three dimensions",
    "params": "Each parameter at each step",
    "update": "The arithmetic of the step under way",
    "network": "A network's weights, and what each unit responds to",
    "sweep": "The [outcome](sweeps.md#the-outcome) of each run of a sweep",
}
FORMATS = {
    ".gif": "An animated image, which loops unless you give `--once`",
    ".mp4": "A video in H.264",
    ".webm": "A video in VP9",
    ".html": "A [player](player.md) in one file, with sliders if it shows a sweep",
    ".png": "A [still](#stills)",
    ".svg": "A still in vectors",
    ".pdf": "A vector page for each frame, for [Beamer](slides.md#beamer)",
    ".pptx": "A [PowerPoint deck](slides.md#powerpoint) with a slide for each beat",
    ".vtt": "[Subtitles](slides.md#subtitles) made from the captions",
    registries.FOLDER: "A folder with `frame-000.png`, `frame-001.png` and so on",
}
TOPICS = {
    "First ideas": ["what-is-cost", "house-prices", "synthetic-line", "two-points", "one-step"],
    "The learning rate": ["one-dimension", "three-rates", "divergence", "rate-sweep"],
    "Data and batches": ["feature-scaling", "batch-sizes", "outliers"],
    "Classification": ["logistic-boundary", "softmax", "curved-boundary", "xor-network"],
    "Overfitting and penalties": ["early-stopping", "regularisation", "ridge-lasso"],
    "Momentum and adaptive optimizers": ["momentum-step", "momentum", "momentum-sweep", "optimizer-race"],
    "Saddles and local minima": ["saddle", "local-minima"],
    "Curvature and line searches": ["newton", "line-search", "conjugate-gradient", "newton-race"],
}


def table(headings, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def code(name):
    return f"`{name}`"


def listed(items, last="and"):
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def figure(number):
    return f"{number:,.13g}" if number < 1e15 else f"1e{math.log10(number):.0f}"


def size(count):
    return f"{count / (1000 * MB):g} GB" if count >= 1000 * MB else f"{count / MB:g} MB"


def described(registry, descriptions):
    if set(registry) != set(descriptions):
        raise SystemExit(f"Describe or remove {set(registry) ^ set(descriptions)} in {__file__}.")
    return [(name, descriptions[name]) for name in registry]


def options_of(command):
    return [param for param in command.params if isinstance(param, click.Option)]


def spelling(option):
    flags = sorted(option.opts, key=lambda flag: flag.startswith("--")) + option.secondary_opts
    first = flags[0] if option.is_flag else f"{flags[0]} {option.metavar}"
    return ", ".join(map(code, [first, *flags[1:]]))


def with_flags_as_code(text):
    return re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", text)


def bounds_of(parse):
    """The bounds that `parsers.number` or `parsers.whole` was given, if it made this parser."""
    given = inspect.getclosurevars(parse).nonlocals
    return given if "low" in given else None


def range_of(low, high, above=False, below=False):
    lower = f"{'above' if above else 'at least'} {figure(low)}"
    if high == math.inf:
        return lower
    if above or below:
        return f"{lower}, {'below' if below else 'at most'} {figure(high)}"
    return f"{figure(low)} to {figure(high)}"


def limit_of(setting):
    if bounds := bounds_of(setting.metadata["parse"]):
        return range_of(**bounds)
    is_prose = setting.metadata["metavar"] == "TEXT"
    return f"{parsers.MAX_TEXT} characters" if is_prose else setting.metadata["limit"]


def default_of(setting):
    _, _, in_words = setting.metadata["help"].partition("Default: ")
    match setting.default:
        case None | ():
            return in_words.removesuffix(".")
        case bool():
            return in_words.removesuffix(".") or ("on" if setting.default else "off")
        case tuple():
            return "x".join(map(str, setting.default))
        case float():
            return f"{setting.default:g}"
    return str(setting.default)


def commands():
    rows = []
    for name, command in cli.commands.items():
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        rows.append([code(" ".join([name, *arguments])), command.get_short_help_str(limit=100)])
    return table(["Command", "What it does"], rows)


def command_options():
    """Those that are not settings. One that means the same in several commands has one row."""
    takers = {}
    for name, command in cli.commands.items():
        for option in options_of(command):
            if option.name not in settings.OPTIONS:
                meaning = with_flags_as_code(option.help)
                if isinstance(option.type, click.IntRange):
                    meaning += f" Limit: {range_of(option.type.min, option.type.max)}."
                takers.setdefault((spelling(option), meaning), []).append(name)
    rows = [[flags, meaning, ", ".join(names)] for (flags, meaning), names in takers.items()]
    rows.sort(key=lambda row: re.search(r"--[\w-]+", row[0])[0])
    return table(["Option", "What it does", "Commands"], rows)


def who_takes(names):
    takers, exceptions = [], []
    for title, command in cli.commands.items():
        own = {option.name for option in options_of(command)}
        taken = [code(settings.flag_of(name)) for name in names if name in own]
        refused = [code(settings.flag_of(name)) for name in names if name not in own]
        if not refused:
            takers.append(code(title))
        elif len(taken) > len(refused):
            exceptions.append(f"`{title}` takes all but {listed(refused)}.")
        elif taken:
            exceptions.append(f"`{title}` takes only {listed(taken)}.")
    return " ".join([f"{listed(takers)} take all of these.", *exceptions])


def settings_of(group):
    names = settings.names_in(group)
    options = {option.name: option for option in options_of(cli.commands["render"])}
    rows = []
    for name in names:
        setting = settings.OPTIONS[name]
        meaning = with_flags_as_code(setting.metadata["help"].partition(" Default: ")[0])
        meaning += " Repeats." if setting.metadata["repeats"] else ""
        rows.append([spelling(options[name]), meaning, default_of(setting), limit_of(setting)])
    return who_takes(names) + "\n\n" + table(["Option", "What it does", "Default", "Limit"], rows)


def job_limits():
    rows = [
        ("Steps × parameters, added over all the runs of a race", MAX_RACE_RECORD),
        ("Terms, with powers and products; for softmax, classes × terms", settings.MAX_FEATURES),
        ("Rows × terms, or rows × a network's weights", settings.MAX_DESIGN),
        ("Numbers in all copies of the table, if runs differ in terms or validation", settings.MAX_DESIGN),
        ("Classes", settings.MAX_CLASSES),
        ("A network's weights and biases", settings.MAX_WEIGHTS),
        ("Parameters for Newton's method", MAX_HESSIAN_SIDE),
        ("Runs in a race", settings.MAX_RUNS),
        ("Runs in a sweep", settings.MAX_SWEPT),
        ("Numbers that a sweep records", settings.MAX_RECORD),
        ("Panels, counting each copy of a split one", MAX_PANELS),
        ("Frames, which is `--duration` × `--fps`", settings.MAX_FRAMES),
        ("Characters in a formula", formula.MAX_LENGTH),
        ("Operations in a formula", formula.MAX_OPERATIONS),
        ("Levels of nesting in a formula", formula.MAX_DEPTH),
        ("Characters in a variable's name", variables.LONGEST_NAME),
        ("Runs in a file for `--replay`", settings.MAX_SWEPT),
        ("Numbers in a recorder's `x`", settings.MAX_DESIGN),
        ("Numbers in each `theta` that a recorder is given", MAX_THETA),
        ("The bound on a recorder's `step` and `every`", LAST_STEP),
        ("Animations in a recipe", recipes.MAX_ANIMATIONS),
    ]
    files = [("A recipe's file", size(recipes.MAX_BYTES)), ("A style's file", size(style.MAX_BYTES))]
    return table(["What", "At most"], [(what, figure(count)) for what, count in rows] + files)


def data_limits():
    unpacked = f"{size(limits.ANY_UNPACKING)}, or {limits.MAX_UNPACKING} times its size if that is more"
    rows = [
        ("A text file or standard input, packed or unpacked", size(limits.MAX_BYTES)),
        ("A compressed file, once unpacked", unpacked),
        ("A workbook or JSON file, packed or unpacked", size(limits.MAX_WHOLE_BYTES)),
        ("Rows", figure(limits.MAX_ROWS)),
        ("Columns", figure(limits.MAX_COLUMNS)),
        ("Characters in a line", figure(limits.MAX_LINE)),
        ("Cells in a sheet, from A1 to its last row and column", figure(limits.MAX_SHEET_CELLS)),
        ("The magnitude of a value", figure(limits.MAX_VALUE)),
    ]
    return table(["What", "At most"], rows)


def bundled_sets():
    rows = []
    for name, about in bundled.BUNDLED.items():
        *features, target = map(code, bundled.USUAL_COLUMNS[name])
        rows.append([code(name), ", ".join(features), target, about])
    return table(["Name", "Default x", "Default y", "What it holds"], rows)


def optimizers():
    """A rule's docstring opens with its equations."""
    rows = [(code(name), rule.__doc__.splitlines()[0]) for name, rule in registries.OPTIMIZERS.items()]
    return table(["`--optimizer`", "Each step"], rows)


def surfaces():
    rows = [
        (code(name), code(surface.formula), ", ".join(map(figure, surface.start)))
        for name, surface in SURFACES.items()
    ]
    return table(["Name", "Formula", "Default start"], rows)


def panels():
    rows = [(code(name), about) for name, about in described(registries.PANELS, PANELS)]
    return table(["Panel", "What it shows"], rows)


def formats():
    rows = [(code(f"fit{suffix}"), about) for suffix, about in described(registries.FORMATS, FORMATS)]
    return table(["`-o`", "What you get"], rows)


def limits_of_place(most):
    shortest, longest = most.seconds
    parts = [
        (most.bytes or math.inf, f"{(most.bytes or 0) / MB:g} MB"),
        (most.frames, f"{most.frames:,} frames"),
        (0 if most.sizes else math.inf, " or ".join(f"{width}x{height}" for width, height in most.sizes)),
        (most.frame_pixels, f"{most.frame_pixels / 1e6:g} megapixels"),
        (most.total_pixels, f"{most.total_pixels / 1e6:g} megapixels in all"),
        (most.aspect, f"a shape of {most.aspect:g}:1"),
        (most.fps, f"{most.fps:g} fps"),
        (longest, f"{shortest:g} to {longest:,} seconds"),
    ]
    return ", ".join(words for bound, words in parts if bound < math.inf)


def presets():
    rows = []
    for name, preset in registries.PRESETS.items():
        chosen = [preset.suffix[1:].upper(), "{}x{}".format(*preset.options["size"])]
        chosen += [f"`--{key} {value}`" for key, value in preset.options.items() if key != "size"]
        sharing = {}
        for suffix, most in preset.limits.items():
            sharing.setdefault(limits_of_place(most), []).append(suffix[1:].upper())
        bounds = " ".join(f"{listed(kinds, 'or')}: {words}." for words, kinds in sharing.items())
        rows.append([code(name), ", ".join(chosen), bounds, preset.source])
    return table(["`--preset`", "It chooses", "Limits", "Source of the limits"], rows)


def languages():
    rows = [
        (code(name), known.folder.title(), f"1{known.thousands}234{known.decimal}5")
        for name, known in LANGUAGES.items()
    ]
    return table(["`--language`", "Language", "A number"], rows)


def swept_options():
    return f"You can sweep {listed([code(name.replace('_', '-')) for name in NUMERIC])}."


def lessons():
    described(lesson_names(), {name: topic for topic, names in TOPICS.items() for name in names})
    parts = ["\n".join(f"- [{topic}](#{topic.lower().replace(' ', '-')})" for topic in TOPICS)]
    for topic, names in TOPICS.items():
        parts.append(f"## {topic}")
        for name in names:
            lesson = load_lesson(name)
            picture = f"![{lesson.options['title']}](../outputs/{name}.gif)"
            parts += [f"### {name}", lesson.about, f"```sh\ngdanim lesson {name}\n```", picture]
    return "\n\n".join(parts)


TABLES = {
    "commands": commands,
    "command-options": command_options,
    **{f"{title.lower()}-options": partial(settings_of, group) for group, title in SECTIONS.items()},
    "job-limits": job_limits,
    "data-limits": data_limits,
    "bundled-sets": bundled_sets,
    "optimizers": optimizers,
    "surfaces": surfaces,
    "panels": panels,
    "formats": formats,
    "presets": presets,
    "languages": languages,
    "swept-options": swept_options,
    "lessons": lessons,
}


def filled(page):
    """The page's text, with each of its tables written afresh."""
    return PLACE.sub(lambda place: f"{place[1]}\n{TABLES[place[2]]()}\n\n{place[3]}", page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
