"""A small real repository with a branch to describe."""

from support.workspaces import COMMIT, NEW_REPOSITORY, shell

from sayso.pull_requests.repository import Repository

CART = '''"""A cart."""

LIMIT = 10


def total(prices):
    return sum(prices)


def legacy_total(prices):
    return total(prices)
'''
TESTS = """def test_total():
    assert total([1, 2]) == 3
    assert total([]) == 0


def test_limit():
    assert LIMIT
"""
FILES = {
    "src/cart.py": CART,
    "src/client.py": "def fetch(url):\n    return get(url)\n",
    "src/view.ts": "// Draws it.\nexport const draw = () => 1;\n",
    "tests/test_cart.py": TESTS,
    "README.md": "# Shop\n",
    "settings.json": "{}\n",
    ".github/workflows/test.yml": "on: push\n",
    ".github/pull_request_template.md": "## Checks\n\nAll tests pass.\n\n- [ ] I added tests\n",
}
ADD_DISCOUNT = {"src/cart.py": CART + "\n\ndef apply_discount(price):\n    return price * 0.9\n"}


def write(folder, files):
    """A text of None deletes the file."""
    for path, text in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink() if text is None else file.write_text(text)


def make_branch(folder, changes):
    write(folder, FILES)
    shell(folder, f"{NEW_REPOSITORY} && git checkout -qb work")
    write(folder, changes)
    shell(folder, f"{COMMIT} --allow-empty")
    return folder


def read_pull(folder, description="", base="main"):
    return Repository(str(folder)).pull_request(description, base)


def junit(*outcomes, place="tests.test_cart"):
    inside = {"passed": "", "failed": '<failure message="assert 4 == 3"/>', "skipped": "<skipped/>"}
    cases = (
        f'<testcase classname="{place}" name="test_{n}">{inside[each]}</testcase>' for n, each in enumerate(outcomes)
    )
    return f'<testsuites><testsuite name="pytest">{"".join(cases)}</testsuite></testsuites>'
