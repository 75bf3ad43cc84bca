import re
from pathlib import Path

import pytest

from helpers import ROOT, write
from w2v.io import system


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000", "memory.max": "5000"}, 2),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "300000 100000", "a/memory.max": "5000"}, 3),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "5000"}, 64),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/docker/1\n1:memory:/docker/1",
            {
                "cpu/cpu.cfs_quota_us": "50000",
                "cpu/cpu.cfs_period_us": "100000",
                "memory/memory.limit_in_bytes": "5000",
            },
            1,
        ),
    ],
)
def test_a_containers_limits(groups, files, cores, monkeypatch):
    for name, content in files.items():
        write(f"cgroup/{name}", content + "\n")
    monkeypatch.setattr(system, "OWN_CGROUPS", write("own", groups + "\n"))
    monkeypatch.setattr(system, "CGROUP_ROOT", Path("cgroup"))
    monkeypatch.setattr(system, "visible_cores", lambda: 64)
    monkeypatch.setattr(system, "_cpu_quotas", system._cpu_quotas.__wrapped__)
    assert (system.usable_cores(), system.usable_memory()) == (cores, 5000)


def test_no_other_file_asks_which_system_it_is_on():
    asks = re.compile(r"sys\.platform|os\.name\b|fcntl|msvcrt|posix\.|os\.pread|os\.pwrite|_WIN32|__APPLE__")
    files = [*(ROOT / "w2v").rglob("*.p[yx]*"), *(ROOT / "csrc").iterdir()]
    sources = [file for file in files if file.suffix != ".pyc"]
    asking = {file.name for file in sources if asks.search(file.read_text("utf-8"))}
    assert asking == {"system.py", "win32.py", "system.h"}
