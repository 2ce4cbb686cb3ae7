import pytest

from sayso.effects.declared import Declared
from sayso.effects.roles import with_offered
from sayso.record.transcript import Tool


@pytest.mark.parametrize(
    ("name", "description", "read_only", "role"),
    [
        ("order_sheet", "Retrieves an order.", None, "read"),
        ("weather", "Use this tool to look up the forecast.", None, "read"),
        ("get_refund", "Issue a refund to the customer.", None, "action"),
        ("customer", "Find a customer, or create one.", None, None),
        ("customer", "Finds a customer and then updates the address.", None, None),
        ("book_table", "Find a free table.", None, None),
        ("parcel", "Eine Sendung verfolgen.", None, None),
        ("parcel", "", True, "read"),
        ("check_in", "Get a boarding pass.", False, "action"),
        ("verify", "Runs the project's test suite.", True, "tests"),
        ("box", "Execute a shell command in the sandbox.", None, "shell"),
        ("run_tests", "Get the results.", True, None),
        ("write_file", "Save text.", False, None),
    ],
)
def test_role_from_description_and_annotations(name, description, read_only, role):
    tool = Tool(name=name, description=description, read_only=read_only)
    assert with_offered(Declared(), [tool]).tools.get(name) == role


def test_declaration_outranks_the_description():
    assert with_offered(Declared(tools={"a": "build"}), [Tool(name="a", read_only=True)]).tools == {"a": "build"}
