"""The docs' tables are current, and their links, pictures and names of options lead somewhere."""

import re
import runpy
from urllib.parse import urlsplit

import pytest
from manual import PAGES, ROOT, code_spans, tokens_of

from gdanim import InputError, settings
from gdanim.cli import cli


@pytest.fixture(scope="module")
def tool():
    return runpy.run_path(str(ROOT / "tools" / "make_reference.py"))


def links_in(page):
    children = [child for token in tokens_of(page) for child in token.children or ()]
    addresses = [urlsplit(child.attrs.get("href") or child.attrs["src"]) for child in children if child.attrs]
    return [
        ((page.parent / address.path).resolve() if address.path else page.resolve(), address.fragment)
        for address in addresses
        if not address.scheme
    ]


def anchors_in(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    headings = [
        tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_generated_table_is_on_a_page_and_is_current(tool):
    placed = []
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        assert text == tool["filled"](text), "Run tools/make_reference.py"
        placed += re.findall(r"<!-- generated: (\S+)", text)
    assert sorted(placed) == sorted(tool["TABLES"])


def test_a_range_that_the_options_page_states_is_the_one_that_is_enforced():
    page = (ROOT / "docs" / "options.md").read_text(encoding="utf-8")
    ranges = re.findall(r"(?m)^\| `--([\w-]+) .*\| ([\d.,]+) to ([\d.,]+) \|$", page)
    assert len(ranges) > 10
    for flag, *ends in ranges:
        name = flag.replace("-", "_")
        low, high = (float(end.replace(",", "")) for end in ends)
        assert (settings.parse_option(name, low), settings.parse_option(name, high)) == (low, high)
        for outside in (low - 1, high + 1):
            with pytest.raises(InputError):
                settings.parse_option(name, outside)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in links_in(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors_in(target), (target.name, anchor)


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert {page.resolve() for page in others} <= {target for target, _ in links_in(readme)}


def test_the_options_that_sentences_name_exist():
    params = [param for command in cli.commands.values() for param in command.params]
    known = {"--help", *(flag for param in params for flag in (*param.opts, *param.secondary_opts))}
    for page in PAGES:
        if page.name != "performance.md":  # the benchmarks have options of their own
            spans = [span for token in tokens_of(page) for span in code_spans(token)]
            ours = " ".join(span for span in spans if not span.startswith(("python ", "pytest ")))
            assert set(re.findall(r"--[a-z][\w-]*", ours)) <= known, page.name


def test_the_pictures_are_all_shown_and_keep_the_repository_light():
    pictures = {path.resolve() for path in ROOT.glob("outputs/*")}
    assert pictures <= {target for page in PAGES for target, _ in links_in(page)}
    assert sum(path.stat().st_size for path in pictures) < 15e6
