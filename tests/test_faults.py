"""When the machine misbehaves, a command gives the right answer or a clear error, and tidies up.

The compile cache's faults are in jit/test_loader.py, and the checkpoints' in test_checkpoints.py.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

import exactcover as ec
from tests.commands import PROGRAM, in_a_process

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the fault is made as on Linux")

SOLVE = "solve --board 5x5 --remove 1,1 --pieces L-tromino"
PROVE = "prove --board 5x5 --remove 1,2 --pieces L-tromino"
ENDLESS = "count --board 14x14 --pieces L-tromino,domino"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@contextmanager
def running(line, **options):
    with subprocess.Popen([*PROGRAM, *shlex.split(line)], **PIPES | options) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def busy_back_end(process):
    """On Windows a virtual environment's launchers stand between the two."""
    with suppress(psutil.Error, OSError):  # a child may have ended, or not be whole yet
        for child in psutil.Process(process.pid).children(recursive=True):
            if child.cpu_times().user > 0.2 and "core.child" in " ".join(child.cmdline()):
                return child


def on_a_terminal(line, stream="stdout", until=None, **environment):
    """What appears there. If ``until`` does, Ctrl-C is pressed."""
    import pty

    ours, theirs = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    shown = b""
    with running(line, env=plain | {"TERM": "xterm"} | environment, **{stream: theirs}) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):
            while part := screen.read(4096):
                shown += part
                if until and until in shown:
                    process.send_signal(signal.SIGINT)
                    until = None
        return process.wait(120), shown


@on_linux
def test_a_read_only_install_and_home(tmp_path):
    shutil.copytree(
        Path(ec.__file__).parent,
        tmp_path / "exactcover",
        ignore=shutil.ignore_patterns("__pycache__", "objects"),
    )
    for package in tmp_path.rglob("__init__.py"):  # a file in the way stops even the superuser
        package.with_name("__pycache__").touch()
    before = set(tmp_path.rglob("*"))
    nowhere = str(tmp_path / "exactcover/__pycache__/home")
    environment = {**os.environ, "HOME": nowhere, "XDG_CACHE_HOME": nowhere}
    for variable in ("EXACTCOVER_CACHE_DIR", "NUMBA_CACHE_DIR"):
        environment.pop(variable, None)
    line = "count --board 6x8 --pieces domino --engine dlx"
    assert in_a_process(line, cwd=tmp_path, env=environment) == (0, "167089\n", "")
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("flags", ["", "--json"])
def test_a_closed_pipe_ends_a_list_in_silence(flags):
    with running(f"list --board 12x12 --pieces domino {flags}") as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (0, b"")


@on_linux
@pytest.mark.parametrize("line", [SOLVE, "list --board 8x8 --pieces domino --json", "--help"])
def test_standard_output_is_full(line):
    with open("/dev/full", "wb") as full, running(line, stdout=full) as process:
        assert process.wait(120) == 2
        said = process.stderr.read()
        assert re.fullmatch(b"error: .*No space left on device\n", said)


@on_linux
@pytest.mark.parametrize(
    ("line", "name"),
    [
        (SOLVE, "a.svg"),
        (SOLVE, "a.png"),
        (PROVE, "a.json"),
        ("list --board 4x4 --pieces domino", "a.jsonl"),
        ("export --board 4x4 --pieces domino --to cnf", "a.cnf"),
    ],
)
def test_a_full_disk_leaves_the_old_file(line, name, tmp_path):
    import resource

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tmp_path / name).write_text("old")
    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python would keep a torn .pyc
    result = in_a_process(line, "--out", name, cwd=tmp_path, preexec_fn=fill, env=quiet)
    assert result.code == 2
    assert result.err.startswith(f"error: {name}: cannot write the file: ")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


@pytest.mark.parametrize("engine", ["sat", "cpsat"])
@pytest.mark.parametrize(
    ("victim", "how", "code", "words"),
    [
        ("child", signal.SIGKILL, 3, b"was killed"),
        ("child", signal.SIGSEGV, 2, b"signal 11"),
        ("parent", signal.SIGINT, 130, b""),
        ("parent", signal.SIGKILL, -9, b""),
    ]
    if sys.platform != "win32"  # there a process can only be ended, with an exit code
    else [("child", signal.SIGTERM, 2, b"exit code 15"), ("parent", signal.SIGTERM, 1, b"")],
)
def test_a_killed_back_end_or_command_leaves_no_process(engine, victim, how, code, words):
    line = f"list --board 40x40 --pieces L-tromino,domino --engine {engine} --json"
    with running(line, stdout=subprocess.DEVNULL) as process:
        child = eventually(lambda: busy_back_end(process))
        (child if victim == "child" else process).send_signal(how)
        assert process.wait(120) == code
        said = process.stderr.read()
    assert words in said
    assert b"Traceback" not in said
    with suppress(psutil.NoSuchProcess):
        eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_with_no_standard_streams_a_file_is_still_written(tmp_path):
    command = [*PROGRAM, *SOLVE.split(), "--out", "a.json"]
    if sys.platform == "win32":
        command[0] = Path(sys.executable).with_name("pythonw.exe")
    else:
        command = ["sh", "-c", shlex.join(command) + " <&- >&- 2>&-"]
    assert subprocess.run(command, cwd=tmp_path, timeout=120).returncode == 0
    assert ec.check(ec.Puzzle("5x5", "L-tromino", remove=[(1, 1)]), tmp_path / "a.json")


@on_linux
def test_colour_is_for_terminals_that_want_it():
    assert b"\x1b[" in on_a_terminal(SOLVE)[1]
    for environment in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        code, shown = on_a_terminal(SOLVE, **environment)
        assert (code, shown.decode().replace("\r", "")) == (0, in_a_process(SOLVE).out)


@on_linux
def test_progress_shows_on_a_terminal_and_ctrl_c_gives_the_cursor_back():
    code, shown = on_a_terminal(f"{ENDLESS} --engine dlx", "stderr", until=b"dlx, ")
    assert code == 130
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")


def test_progress_stays_out_of_a_pipe():
    result = in_a_process(f"{ENDLESS} --engine dlx --time-limit 1.5")
    assert (result.code, result.out) == (3, "")
    assert result.err.startswith("stopped: the time limit of 1.5 s was reached")
    assert result.err.count("\n") == 1


@on_linux
@pytest.mark.parametrize("command", ["solve", "heatmap", "holes", "prove --remove 1,1"])
def test_an_ascii_locale(command, tmp_path):
    (tmp_path / "p.yaml").write_text("board: 2×2\npieces: {name: pièce, shape: '██'}", "utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = in_a_process(command, tmp_path / "p.yaml", env=environment)
    assert (result.code, result.err) == (0, "")
    assert result.out.isascii()
    assert "\\u" not in result.out  # no picture is spelled out in escapes
