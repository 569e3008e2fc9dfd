import ctypes
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from exactcover import Unsupported
from exactcover.jit import linker, targets

SCRIPT = """
from tests.jit import macos, samples, test_entry
macos.load([samples.__name__])
test_entry.test_bit_operations(samples)
test_entry.test_scalars_tuples_and_arrays(samples)
"""


@pytest.mark.skipif(targets.system() != "linux-x86_64", reason="runs a Mac's code for Intel")
def test_objects_for_both_macs_link_and_the_one_for_intel_runs():
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, timeout=300
    )
    assert (done.returncode, done.stdout) == (0, b"linked tests.jit.samples\n"), done.stderr


PLAIN, HARDENED = 0x201, 0x11301  # code-signing flags: valid and kill; also hard, enforced, runtime


@pytest.mark.parametrize(
    ("flags", "entitlement", "refused"),
    [
        (PLAIN, "", False),
        (HARDENED, "disable-library-validation", True),
        (HARDENED, "allow-jit", True),  # only for MAP_JIT, which LLVM does not use
        (HARDENED, "allow-unsigned-executable-memory", False),
        (HARDENED, "disable-executable-page-protection", False),
        (HARDENED, None, False),
        (None, None, False),
    ],
)
def test_the_hardened_runtime_gives_a_message_and_no_crash(
    monkeypatch, flags, entitlement, refused
):
    """On a stand-in for the system call, which fails where the case has None."""

    def csops(pid, operation, answer, size):
        if (value := {0: flags, 7: entitlement}[operation]) is None:
            return -1
        key = f"\0<key>com.apple.security.cs.{value}</key><true/>".encode()
        answer.raw = key if operation else value.to_bytes(size.value, "little")
        return 0

    stand_in = vars(ctypes) | {"CDLL": lambda _: SimpleNamespace(csops=csops)}
    monkeypatch.setattr(linker, "ctypes", SimpleNamespace(**stand_in))
    monkeypatch.setattr(targets, "system", lambda: "darwin-arm64")
    with pytest.raises(Unsupported, match="Hardened Runtime") if refused else nullcontext():
        linker.require_llvm()
