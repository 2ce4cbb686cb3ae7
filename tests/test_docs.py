import re
from pathlib import Path

import pytest

from sayso.verdicts.reasons import REASONS

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))


def test_the_documented_reasons_are_the_real_ones():
    rows = re.findall(
        r"(?m)^\| `(\w+)` \| (verified|refuted|unmeasured) \| (.*) \|$", (ROOT / "docs/claims.md").read_text()
    )
    assert set(rows) == {(name, reason.verdict, reason.meaning) for name, reason in REASONS.items()}


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text())) == {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(((?!https?:)[^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
