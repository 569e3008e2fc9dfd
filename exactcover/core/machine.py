"""What this process may use: its cores and its memory, in a container or a batch job too."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

_PROC = "/proc/self"


def cores() -> int:
    """How many threads can run at once."""
    counts = [len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1]
    for folder in _cgroups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no quota is "max" in version 2, and -1 in 1
                words = " ".join(_text(folder, name) for name in names).split()
                quota, period = map(int, words)
                counts += [-(-quota // period)] if min(quota, period) > 0 else []
    return min(counts)


def memory() -> int:
    """The least of the machine's memory, the cgroups' limits and the address space, in bytes."""
    if sys.platform == "win32":
        import psutil

        return int(psutil.virtual_memory().total)
    import resource

    # Small questions ask this too, and importing psutil would add a tenth to their time.
    sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        sizes.append(address_space)
    for folder in _cgroups("memory"):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                sizes.append(int(_text(folder, name)))
    return min(sizes)


def resident() -> int:
    """The memory that this process holds, in bytes."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def resident_with_children(pid: int) -> int:
    """The memory of a process and its descendants; 0 if it has ended.

    On Windows a virtual environment's ``python.exe`` is a launcher, and its child does the work.
    """
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        family = [process, *(process.children(recursive=True) if sys.platform == "win32" else ())]
        return sum(int(member.memory_info().rss) for member in family)
    return 0


@cache
def _cgroups(controller: str) -> list[str]:
    """The folders of this process's cgroup and of all above it. A limit on any of them binds."""
    try:
        memberships = _text(_PROC, "cgroup").splitlines()
        mounts = _text(_PROC, "mountinfo").splitlines()
    except (OSError, ValueError):
        return []
    folders = []
    for _, controllers, path in (line.split(":", 2) for line in memberships):
        is_unified = not controllers  # version 2
        if is_unified or controller in controllers.split(","):
            for root, mount in _mounted(mounts, None if is_unified else controller):
                # A container sees its own cgroup at the mount, whatever the path says.
                own, top = path.rstrip("/").split("/"), root.rstrip("/").split("/")
                inner = own[len(top) :] if own[: len(top)] == top else []
                folders += ["/".join([mount, *inner[:depth]]) for depth in range(len(inner) + 1)]
    return folders


def _mounted(mounts: list[str], controller: str | None) -> Iterator[tuple[str, str]]:
    """Which cgroup is mounted where, for a controller of version 1 or else for version 2."""
    for line in mounts:
        where, _, what = (part.split() for part in line.partition(" - "))
        is_wanted = controller in what[-1].split(",") if controller else what[0] == "cgroup2"
        if what[0].startswith("cgroup") and is_wanted:
            yield where[3], where[4]


def _text(folder: str, name: str) -> str:
    with open(os.path.join(folder, name)) as file:
        return file.read()
