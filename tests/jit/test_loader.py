"""Kernels give the right answer whatever state the cache and the compiler are in."""

import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from exactcover.jit import cache, targets

KERNEL = """
from exactcover import jit
from pack import constants
from pack.helper import step

@jit.kernel
def twice(x: int) -> int:
    return step(step(x)) + constants.EXTRA
"""
HELPER = "from exactcover import jit\n\n@jit.inline\ndef step(x):\n    return x + {}\n"
# Prints the answer, then how it was got.
ASK = """
import subprocess, sys
from pack.kernels import twice
run, compiled = subprocess.run, []
subprocess.run = lambda command, **named: compiled.extend(command) or run(command, **named)
{before}
answer, how = twice(5), "compiled" if "exactcover.jit.compiler" in compiled else "cached"
print(answer, "by-numba" if "numba" in sys.modules else how)
"""
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/kernels.py").write_text(KERNEL)
    (tmp_path / "pack/helper.py").write_text(HELPER.format(1))
    (tmp_path / "pack/constants.py").write_text("EXTRA = 0")
    return tmp_path


def start(folder, before="", **settings):
    variables = {name: value for name, value in os.environ.items() if "NUMBA_" not in name}
    root = Path(__file__).parents[2]
    variables |= {"EXACTCOVER_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": str(root)}
    variables |= {"HOME": str(folder / "home"), "XDG_CACHE_HOME": ""}
    variables |= {"WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder / "home")}
    return subprocess.Popen(
        [sys.executable, "-B", "-c", ASK.format(before=before)],
        cwd=folder,
        env=variables | {"PYTHONDONTWRITEBYTECODE": "1"} | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def answer(process, warning=""):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert warning in errors if warning else not errors
    return output.strip()


def test_processes_that_start_together_compile_once(folder):
    assert sorted(map(answer, [start(folder), start(folder)])) == ["7 cached", "7 compiled"]
    assert len([*folder.glob("cache/*.kernels")]) == 1


def test_a_damaged_stale_or_misplaced_file_is_never_loaded(folder):
    assert answer(start(folder)) == "7 compiled"
    (file,) = folder.glob("cache/*.kernels")
    sound = file.read_bytes()
    file.write_bytes(sound[:100] + bytes([sound[100] ^ 1]) + sound[101:])
    assert answer(start(folder)) == "7 compiled"
    (folder / "pack/helper.py").write_text(HELPER.format(2))
    assert answer(start(folder)) == "9 compiled"
    (folder / "pack/constants.py").write_text("EXTRA = 100")
    assert answer(start(folder)) == "109 compiled"
    for other in folder.glob("cache/*.kernels"):
        other.write_bytes(sound)
    assert answer(start(folder)) == "109 compiled"


def test_another_checkout_shares_the_cache(folder):
    assert answer(start(folder)) == "7 compiled"
    (folder / "moved").mkdir()
    (folder / "pack").rename(folder / "moved/pack")
    shared = str(folder / "cache")
    assert answer(start(folder / "moved", EXACTCOVER_CACHE_DIR=shared)) == "7 cached"


@not_on_windows
@pytest.mark.parametrize("variable", cache._VARIABLES)
@pytest.mark.parametrize("exposure", ["folder", "group", "file", "owner"])
def test_what_another_user_could_have_written_is_never_loaded(
    tmp_path, monkeypatch, variable, exposure
):
    for name in (*cache._VARIABLES, "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv(variable, str(named := tmp_path / "cache"))
    cache.write(name := cache.Name("module", "key", "level"), b"theirs")
    assert cache.read(name) == b"theirs"
    if exposure == "file":
        (named / name.file).chmod(0o666)
    elif exposure != "owner":
        named.chmod(0o1777 if exposure == "folder" else 0o770)
    elif os.geteuid():
        monkeypatch.setattr(os, "geteuid", lambda: -1)
    else:
        os.chown(named, 12345, -1)
    with warnings.catch_warnings(action="ignore"):
        assert cache.read(name) is None
        cache.write(name, b"ours")
        assert cache.read(name) == (None if os.geteuid() == -1 else b"ours")


@pytest.mark.skipif(targets.system() != "linux-x86_64", reason="needs our own linker")
def test_a_process_that_may_not_make_memory_executable(folder):
    deny = "import ctypes; ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) and sys.exit(77)"  # PR_SET_MDWE
    uncompiled = start(folder, deny)
    errors = uncompiled.communicate(timeout=120)[1]
    if uncompiled.returncode == 77:
        pytest.skip("needs Linux 6.3")
    assert "Unsupported: this process may not make memory executable" in errors
    assert answer(start(folder)) == "7 compiled"
    assert answer(start(folder, deny)) == "7 cached"
    by_llvm = f"{deny}; from exactcover.jit import linker as l; l._link_elf = l._link_with_llvm"
    assert "may not make memory executable" in start(folder, by_llvm).communicate(timeout=120)[1]


def test_no_folder_is_writable(folder):
    for name in ("cache", "home"):  # a file in the way stops even the superuser
        (folder / name).touch()
    assert answer(start(folder)) == "7 compiled"


@not_on_windows
def test_the_disk_is_full(folder):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert answer(start(folder, full)) == "7 compiled"
    assert all(file.suffix == ".lock" for file in folder.glob("cache/*"))


def test_a_source_that_changes_after_the_import_is_not_run(folder):
    edit = f"open('pack/helper.py', 'w').write({HELPER.format(20)!r})"
    assert answer(start(folder, edit), "their source has changed") == "7 by-numba"
    assert answer(start(folder)) == "45 cached"


def test_a_numba_with_other_private_names_is_used_the_public_way(folder):
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'exactcover.jit.compiler' in sys.orig_argv:\n"
        "    from numba.core.base import BaseContext\n"
        "    del BaseContext.populate_array, BaseContext.insert_const_string\n"
    )
    assert answer(start(folder), "insert_const_string") == "7 by-numba"


def test_a_kernel_that_needs_numbas_runtime_is_reported(folder):
    helper = "import numpy as np\n" + HELPER.format("np.ones(x, np.int64)[0]")
    (folder / "pack/helper.py").write_text(helper)
    assert answer(start(folder), "compiled anew in each process") == "7 by-numba"


@not_on_windows
def test_ctrl_c_does_not_wait_for_the_compiler(folder):
    os.mkfifo(folder / "pipe")
    (folder / "pack/constants.py").write_text(
        "import sys, time\n"
        "EXTRA = 0\n"
        "if 'exactcover.jit.compiler' in sys.orig_argv:\n"
        "    pipe = open('pipe', 'w')\n"
        "    time.sleep(100)\n"
    )
    process = start(folder, "import signal; signal.signal(2, signal.default_int_handler)")
    with open(folder / "pipe") as compiler:
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        assert compiler.read() == ""  # it has ended


def test_llvm_and_numpy_agree_on_the_processor(monkeypatch):
    by_numpy = targets.level.__wrapped__()
    monkeypatch.delitem(sys.modules, "numpy._core._multiarray_umath")
    assert targets.level.__wrapped__() == by_numpy


@pytest.mark.skipif(not targets.system().endswith("x86_64"), reason="has one level")
def test_a_level_above_the_processors_is_never_chosen(monkeypatch):
    monkeypatch.setattr(targets, "_x86_support", lambda: [True, False, True])
    for wanted, chosen in (("", "x86-64-v2"), ("x86-64", "x86-64"), ("x86-64-v4", "x86-64-v2")):
        monkeypatch.setenv("EXACTCOVER_CPU", wanted)
        assert targets.level.__wrapped__() == chosen
