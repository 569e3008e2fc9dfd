"""Each command against each flag that it accepts: the flag changes the outcome, or is refused."""

import io
import queue
import shlex
import sys
import webbrowser
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from exactcover import cli
from exactcover.cli import group
from exactcover.core import errors
from exactcover.engines.search import cluster
from exactcover.formats import sources
from exactcover.web import jobs, server
from tests.commands import exactcover

PUZZLE = "board: 2x4\npieces: L-tromino,domino\n"
# A command line that is answered, with no flag that a case below would repeat.
LINES = {
    "solve": "p.yaml",
    "list": "p.yaml",
    "count": "p.yaml",
    "prove": "none.yaml",
    "check": "p.yaml answer.json",
    "sizes": "p.yaml",
    "plane": "tile.yaml",
    "holes": "p.yaml",
    "pack": "p.yaml",
    "sample": "p.yaml",
    "heatmap": "p.yaml",
    "recurrence": "strip.yaml",
    "verify": "expect.yaml",
    "cards": "p.yaml",
    "make": "p.yaml",
    "export": "p.yaml",
    "pieces": "domino",
    "puzzles": "",
}
USUAL = {"sample": "--seed 5", "cards": "-n 1", "make": "--out made.svg", "export": "--to dlx"}
# For each flag, a value that no command can both accept and ignore.
FLAGS = {
    "--board": "1x1",
    "--pieces": "I-pentomino",
    "--keep": "c < 4",
    "--remove": "1,2",
    "--optional": "all",
    "--copies": "7",
    "--orientations": "fixed",
    "--grid": "kite",
    "--wrap": "columns",
    "--rules": "no-touch",
    "--given": "aa../a...",
    "--parts": "1",
    "--leave": "1,2",
    "--labels": "{far: [9, 9]}",
    "--legend": "{nonsense: 1}",
    "--from": "orlib",
    "--engine": "induction",
    "--time-limit": "0",
    "--memory-limit": "nonsense",
    "--jobs": "0",
    "--seed": "-1",
    "--batch": "batch.jsonl",
    "--checkpoint": "saved",
    "--checkpoint-every": "5",
    "--out": "out.svg",
    "--colour-by": "orientation",
    "--minimize": "pieces",
    "--maximize": "pieces",
    "--mod": "2",
    "--symmetries": "rotations",
    "--by": "pieces",
    "--limit": "1",
    "--range": "1..2",
    "--kind": "drup",
    "--up-to": "1",
    "--missing": None,
    "--effort": "1e-6",
    "-n": "2",
    "--index": "99999",
    "--formula": "n",
    "--clues": "99",
    "--cell": "3cm",
    "--gap": "1mm",
    "--thickness": "1mm",
    "--to": "cnf",
}
# Keys of the puzzle that rightly leave these answers as they are. They are shown to be read.
SAME = {
    "solve": "--orientations",
    "prove": "--orientations --wrap --rules --parts --engine --time-limit",  # the area decides
    "check": "--optional --orientations --wrap",
    "holes": "--optional --rules",
    "pack": "--optional --copies --wrap",
    "make": "--orientations",
}
# These leave the answer as it is, and each has a test of its own below.
UNSEEN = {"--quiet", "--explain", "--cluster"}


def flags_of(name):
    return [flag for flag in group.program.get_command(None, name).params if flag.opts[0][0] == "-"]


def taking(flag):
    return [name for name in LINES if any(each.opts[0] == flag for each in flags_of(name))]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, text in {
        "p.yaml": PUZZLE,
        "tile.yaml": "pieces: octomino-306\n",
        "none.yaml": "board: 2x4\npieces: L-tromino\n",
        "strip.yaml": PUZZLE.replace("2x4", "2xN"),
        "expect.yaml": PUZZLE + "expect: {count: 11}\n",
        "batch.jsonl": '{"board": "2x2"}\n{"board": "2x3"}\n',
        "answer.json": exactcover("solve --board 2x4 --pieces L-tromino,domino --json").out,
    }.items():
        Path(name).write_text(text, "utf-8")


def outcome(name, flag=None, *value):
    usual = USUAL.get(name, "")
    usual = "" if usual.partition(" ")[0] == flag else usual
    before = set(Path().iterdir())
    done = exactcover(f"{name} {LINES[name]} {usual}", *filter(None, [flag]), *value)
    written = {file.name: file.read_bytes() for file in set(Path().iterdir()) - before}
    for file in written:
        Path(file).unlink()
    return done.code, done.out, written


def test_every_command_is_here():
    assert {*LINES, "serve"} == {*group.COMMANDS}


@pytest.mark.parametrize("name", LINES)
def test_each_flag_is_honoured_or_refused(name):
    plain = outcome(name)
    assert plain[0] == 0
    switches = {flag.opts[0]: flag.is_flag for flag in flags_of(name)}
    ignored = [
        flag
        for flag, is_switch in switches.items()
        if flag not in UNSEEN
        and outcome(name, flag, *[FLAGS.get(flag, "1")] * (not is_switch)) == plain
    ]
    assert {*ignored} <= {*SAME.get(name, "").split()}
    assert all(outcome(name, flag, "nonsense")[0] == 2 for flag in ignored)


def asked(name, *flags):
    return exactcover(f"{name} {LINES[name]} {USUAL.get(name, '')}", *flags)


@pytest.mark.parametrize("name", taking("--explain"))
def test_explain_explains_on_standard_error_only(name):
    plain, explained = asked(name), asked(name, "--explain")
    assert explained.out == plain.out
    assert len(explained.err) > len(plain.err)


@pytest.mark.parametrize("name", taking("--quiet"))
def test_quiet_silences_a_warning_and_nothing_else(name, monkeypatch):
    def read(*arguments, usual=sources.read, **keywords):
        errors.warn("odd")
        return usual(*arguments, **keywords)

    monkeypatch.setattr(sources, "read", read)
    plain, quiet = asked(name), asked(name, "--quiet")
    assert "warning: odd" in plain.err
    assert quiet == (plain.code, plain.out, "")


@pytest.mark.parametrize("line", [*taking("--cluster"), "count --distinct", "count --mod 2"])
def test_a_cluster_gets_the_search(line, monkeypatch):
    def start(*arguments, **keywords):
        raise errors.Unsupported("the cluster was asked")

    monkeypatch.setattr(cluster, "start", start)
    done = exactcover(f"{line} --board 12x12 --pieces domino,L-tromino --cluster local --json")
    assert (done.code, "the cluster was asked" in done.out) == (2, True)


def test_serve_passes_on_each_flag(monkeypatch):
    seen, opened = [], queue.Queue()

    @contextmanager
    def listening(port, jobs):
        seen.append((port, *jobs))
        yield SimpleNamespace(port=port, serve_forever=lambda: None)

    def serve(*flags):
        monkeypatch.setattr(sys, "stdout", io.StringIO())
        sys.stdout.isatty = lambda: True
        return cli.run(["serve", *flags])

    monkeypatch.setattr(server, "listening", listening)
    monkeypatch.setattr(jobs, "Jobs", lambda *limits: limits)
    monkeypatch.setattr(webbrowser, "open", opened.put)
    flags = shlex.split("--no-browser --port 1 --time-limit 2 --memory-limit 3M")
    assert {flag.opts[0] for flag in flags_of("serve")} == {f for f in flags if f[0] == "-"}
    serve(*flags)
    serve("--port", "4")
    assert seen == [(1, 2, "3M"), (4, 30, "1G")]
    assert opened.get(timeout=60) == "http://127.0.0.1:4/"
    assert opened.empty()


@pytest.mark.parametrize("name", group.COMMANDS)
def test_no_flag_drops_the_first_of_two_values(name):
    assert all(flag.multiple or flag.is_flag for flag in flags_of(name))
    done = exactcover("count p.yaml --board 2x2 --board 2x3")
    assert (done.code, done.err) == (2, "error: --board is given twice, and takes one value\n")


@pytest.mark.parametrize(
    "line",
    [
        "sizes --pieces L-tromino --remove 1,1",
        "check p.yaml answer.json --engine dlx",
        "make p.yaml --out a.svg --rules tatami",
        "holes p.yaml --costs 1",
        "count p.yaml --estimate --limit 2",
        "count p.yaml --bfile",
        "count strip.yaml --range 1..2 --checkpoint saved",
        "count p.yaml --checkpoint-every 5",
        "solve p.yaml --json --colour-by piece",
        "list p.yaml --out a.jsonl --colour-by piece",
        "verify --from yaml",
    ],
)
def test_a_flag_that_would_do_nothing_is_refused_by_name(line):
    done = exactcover(line)
    flag = [word for word in shlex.split(line) if word.startswith("--")][-1]
    assert (done.code, flag in done.err) == (2, True)


@pytest.mark.parametrize("question", ["sizes", "plane"])
def test_check_refuses_the_flags_of_a_board_for_an_answer_on_pieces_alone(question):
    assert exactcover(f"{question} p.yaml --out pieces.json").code == 0
    assert exactcover("check p.yaml pieces.json").code == 0
    for flag in ("--board", "--keep", "--remove", "--optional", "--wrap", "--given", "--leave"):
        done = exactcover("check p.yaml pieces.json", flag, FLAGS[flag])
        assert (done.code, f"{flag} has no bearing" in done.err) == (2, True)


def test_assemblies_are_warned_of_only_without_apart():
    assert exactcover("export soma --to burrtools --out soma.xmpuzzle").code == 0
    for command in ("count --limit 1", "list --limit 1"):
        assert "without --apart" in exactcover(f"{command} soma.xmpuzzle").err
        assert exactcover(f"{command} soma.xmpuzzle --apart").err == ""
