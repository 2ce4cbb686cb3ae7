"""The grammar of Bash, loaded at the least cost."""

from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import ModuleType

from tree_sitter import Language

_PACKAGE = "tree_sitter_bash"


@cache
def bash() -> Language:
    return Language((_binding_alone() or import_module(_PACKAGE)).language())


def _binding_alone() -> ModuleType | None:
    """The package's `__init__` imports `importlib.resources`, a tenth of a stop hook's time, for files unused here."""
    package = PathFinder.find_spec(_PACKAGE)
    spec = package and PathFinder.find_spec(f"{_PACKAGE}._binding", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        return None
    binding = module_from_spec(spec)
    spec.loader.exec_module(binding)
    return binding
