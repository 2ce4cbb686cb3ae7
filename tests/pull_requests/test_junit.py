import subprocess
import sys
from pathlib import Path

import pytest
from support.pulls import junit

from sayso.errors import SaysoError
from sayso.pull_requests.junit import read_junit

REPORTS = Path(__file__).parent / "reports"
SUITE = """import pytest
def test_adds(): pass
def test_rounds(): assert 1.5 == 2
@pytest.mark.xfail
def test_taxes(): assert False
def test_pays(no_such_fixture): pass
"""


def outcomes(data):
    return [test.outcome for test in read_junit(data, "r.xml").tests]


def test_a_real_run_of_pytest(tmp_path):
    (tmp_path / "test_cart.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junitxml=r.xml"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    report = read_junit((tmp_path / "r.xml").read_bytes(), "r.xml")
    assert [test.outcome for test in report.tests] == ["passed", "failed", "skipped", "failed"]
    assert (report.ecosystem, report.tests[1].message) == ("python", "assert 1.5 == 2")


@pytest.mark.parametrize(
    ("runner", "ecosystem", "message"),
    [
        ("jest", "javascript", "Error: expect(received).toBe(expected) // Object.is equality"),
        ("vitest", "javascript", "expected 1.5 to be 2 // Object.is equality"),
        ("surefire", "java", "expected:<2> but was:<1>"),  # its passing test needed a second try
        ("go-junit-report", "go", "Build error"),
    ],
)
def test_other_runners(runner, ecosystem, message):
    report = read_junit((REPORTS / f"{runner}.xml").read_bytes(), "r.xml")
    assert sorted(test.outcome for test in report.tests) == ["failed", "passed", "skipped"]
    assert (report.ecosystem, [test.message for test in report.tests if test.message]) == (ecosystem, [message])


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (f'<?xml version="1.0" encoding="utf-8"?>{junit("failed")}'.encode("utf-16"), ["failed"]),
        (b'\n<?xml version="1.0" encoding="ISO-8859-1"?><testsuite><testcase name="caf\xe9"/></testsuite>', ["passed"]),
        (b"<testsuite><testcase><failure>\x1b[31mred</failure></testcase></testsuite>", ["failed"]),
        (
            b'<testsuites xmlns="urn:x"><testcase/>'
            b"<testsuite><testsuite><testcase/></testsuite></testsuite></testsuites>",
            ["passed"] * 2,
        ),
        (b'<testsuite name="db" tests="0" errors="1"/>', ["failed"]),
        (b'<testsuite tests="9" failures="0"><testcase><error/></testcase></testsuite>', ["failed"]),
        (b'<testsuite tests="2" skipped="1"/>', ["skipped", "passed"]),
        (b'<testsuites tests="0"/>', []),
    ],
)
def test_odd_files(data, expected):
    assert outcomes(data) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "is empty"),
        (junit("passed").encode()[:-9], "cut short"),
        (b"<coverage/>", "its root is neither"),
    ],
)
def test_what_is_no_report_is_named(data, cause):
    with pytest.raises(SaysoError, match=f"r.xml .*{cause}"):
        outcomes(data)
