from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest
from support.audits import fragile_work

from sayso.auditing.pool import Pool
from sayso.auditing.results import Job


def run(names, workers, executor=None):
    with closing(Pool(fragile_work, workers, executor)) as pool:
        outcomes = list(pool.run(Job(path=name, origin="named") for name in names))
    return [
        each.left_out[0] if each.left_out else f"{each.failures[0].source}: {each.failures[0].error}"
        for each in outcomes
    ]


def died(name):
    return f"{name}: its worker process died, perhaps for lack of memory"


@pytest.mark.parametrize("workers", [1, 3])
def test_only_the_files_that_kill_a_worker_are_lost(workers):
    names = ["fatal first", *map(str, range(150)), "fatal", "fatal too", "after", "fatal last"]
    assert run(names, workers) == [died(name) if name.startswith("fatal") else name for name in names]


def test_audit_goes_on_when_the_callers_executor_breaks():
    with ProcessPoolExecutor(2) as executor:
        assert run(["a", "fatal", "b"], 2, executor) == ["a", died("fatal"), "b"]


def test_error_from_the_executor_is_one_files_failure():
    with ThreadPoolExecutor(2) as executor:
        assert run(["raises", "b"], 2, executor) == ["raises: KeyError: 'lost'", "b"]
        assert executor.submit(int, "7").result() == 7


def test_jobs_are_taken_only_a_little_ahead_of_the_outcomes():
    numbers = count()
    with closing(Pool(fragile_work, 2)) as pool:
        outcomes = pool.run(Job(path=str(number), origin="named") for number in numbers)
        assert [next(outcomes).left_out for _ in range(200)] == [[str(number)] for number in range(200)]
    assert next(numbers) < 300
