"""Running a function over many items on many cores: lazily, in order, and with a bounded queue."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from rheme.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")

# The networks release the interpreter's lock, and the decoders do not. Threads share one copy of the networks and
# start at once, but beyond this many they queue for the lock.
_MOST_THREADS = 4
_ITEMS_WORTH_A_PROCESS = 16


def core_count(jobs: int | None) -> int:
    """`jobs`, or every core that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs < 1:
        raise UsageError(f"jobs is {jobs}; give 1 or more, or leave it out to use every core")
    return jobs


def in_order(pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Like `pool.map`, but it takes only `ahead` items more than it has given back."""
    waiting: deque[Future[Result]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            while waiting and (len(waiting) > ahead or waiting[0].done()):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def on_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Like `map`, for work that releases the interpreter's lock."""
    if threads == 1:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from in_order(pool, work, items, 8 * threads)


def on_cores(work: Callable[..., Result], items: Iterable[Item], jobs: int | None) -> Iterator[Result]:
    """`work(item, threads=...)` for each item, on `jobs` cores in all. `work` and the items must pickle.

    Where there are fewer items than cores, each item gets several threads.
    """
    cores = core_count(jobs)
    rest = iter(items)
    head = list(islice(rest, 0 if cores == 1 else cores if cores <= _MOST_THREADS else cores * _ITEMS_WORTH_A_PROCESS))
    workers = max(1, min(cores, len(head)))
    run = partial(work, threads=cores // workers)
    if len(head) < cores * _ITEMS_WORTH_A_PROCESS:
        yield from on_threads(run, chain(head, rest), workers)
    else:
        from loky import ProcessPoolExecutor  # unlike the standard one, it does not run the caller's script again

        with ProcessPoolExecutor(workers, env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
            yield from in_order(pool, run, chain(head, rest), 8 * workers)
