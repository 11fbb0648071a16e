"""The cost of a whole process, with every process that it starts."""

import os
import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: int


def cost_of(*command, **environment):
    """The system counts only the children that were waited for, so the others are sampled.

    A child's peak memory starts from that of this process. Call this before loading anything large.
    """
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment)
    root, seconds, peak, sampled = psutil.Process(process.pid), {}, 0, 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        time.sleep(0.005)
        if time.perf_counter() > sampled + 0.25:
            sampled = time.perf_counter()
            with suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                seconds |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
                peak = max(peak, sum(member.memory_info().rss for member in family))
    _, process.returncode, usage = ended
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    cpu = max(usage.ru_utime + usage.ru_stime, sum(seconds.values()))
    return Cost(cpu, time.perf_counter() - started, max(usage.ru_maxrss * 1024, peak) // 2**20)
