"""The manual agrees with the program. `SAYSO_TEST_REWRITE_DOCS=1` renews the output that its pages show."""

import os
import re
from pathlib import Path

import pytest
from support.manual import BLOCK, replayed

import sayso
from sayso.cli.commands import COMMANDS
from sayso.old_paths import MOVED_MODULES
from sayso.verdicts.reasons import REASONS

ROOT = Path(__file__).parent.parent
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *DOCS]}


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


def prose(text):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", text)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page.read_text(encoding="utf-8")))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchors(target).count(anchor) == 1)


@each(page for page, text in PAGES.items() if BLOCK.search(text))
def test_the_output_shown_is_what_sayso_prints(page, fresh_home):
    today = replayed(PAGES[page], fresh_home.resolve())
    if os.environ.get("SAYSO_TEST_REWRITE_DOCS"):
        page.write_text(today, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == today


@each(PAGES)
def test_no_output_is_shown_outside_a_block_that_is_played(page):
    assert re.findall(r"(?m)^ *(?:\$ |\[sayso\] |sayso: |[✗✓] ).*", BLOCK.sub("", PAGES[page])) == []


@each(PAGES)
def test_links_lead_to_a_page_and_a_heading(page):
    links = re.findall(r"\]\(((?!https?:)[^)]+)\)", prose(PAGES[page]))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_pages_that_code_names_exist():
    folders = [ROOT / name for name in ("src", "examples", "plugins", "benchmarks")]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in {".py", ".ts", ".md", ".json"}]
    files = [ROOT / "dev.py", ROOT / "action.yml", *(path for path in files if "node_modules" not in path.parts)]
    links = {link for path in files for link in re.findall(r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", path.read_text())}
    assert links
    assert [link for link in links if not leads_somewhere(link, ROOT / "README.md")] == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"(?m)^\| \[.*?\]\(docs/([\w-]+\.md)", PAGES[ROOT / "README.md"])) == {p.name for p in DOCS}


def test_the_guide_stays_short():
    assert len(PAGES[ROOT / "docs/guide.md"].split()) < 3000


def test_every_command_and_public_name_is_in_the_manual():
    manual = "\n".join(PAGES.values())
    assert [name for name, _, _ in COMMANDS if f"sayso {name}" not in manual] == []
    assert [name for name in sayso.__all__ if not re.search(rf"(sayso\.|`){name}\b", manual)] == []


@each(PAGES)
def test_only_stable_imports_are_shown(page):
    assert [module for module in MOVED_MODULES if module in PAGES[page]] == []
    assert re.findall(r"(?m)^(?:from|import) sayso\.(?!frameworks\.)\S+", PAGES[page]) == []


def test_the_documented_reasons_are_the_real_ones():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (verified|refuted|unmeasured) \| (.*) \|$", PAGES[ROOT / "docs/claims.md"])
    assert set(rows) == {(name, reason.verdict, reason.meaning) for name, reason in REASONS.items()}
