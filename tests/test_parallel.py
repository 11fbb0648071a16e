import os
from itertools import count, islice

import pytest

from rheme.errors import UsageError
from rheme.parallel import on_cores


def echo(item, threads):
    return item, threads


@pytest.mark.parametrize("jobs", [1, 2, 3])
def test_an_endless_input_is_read_lazily_and_in_order(jobs):
    source = count()
    assert list(islice(on_cores(echo, source, jobs), 50)) == [(n, 1) for n in range(50)]
    assert next(source) < 100


def test_spare_cores_go_to_each_item():
    assert list(on_cores(echo, "ab", 4)) == [("a", 2), ("b", 2)]
    assert list(on_cores(echo, "", 4)) == []


def test_much_work_on_many_cores_goes_to_other_processes():
    results = list(on_cores(lambda item, threads: (item, os.getpid()), range(90), 5))
    assert [item for item, _ in results] == list(range(90))
    assert os.getpid() not in {process for _, process in results}


def test_no_cores_is_a_wrong_call():
    with pytest.raises(UsageError, match="jobs is 0"):
        list(on_cores(echo, "a", 0))
