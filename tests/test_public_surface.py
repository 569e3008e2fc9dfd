"""What programs are written against. Add to these lists; never take anything away."""

import ast
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import exactcover as ec
from exactcover.cli import group
from exactcover.core.run import LongSettings, Settings
from exactcover.engines.registry import ENGINES
from exactcover.tiling import pieces, puzzle
from exactcover.web import app

SIGNATURES = {
    "Placement": "piece cells",
    "Problem": "options *items *secondary *bounds *costs",
    "Puzzle": "board pieces *where **keys",
    "Tiling": "puzzle placements",
    "cards": "puzzle n *clues **settings",
    "check": "subject answer **settings",
    "count": "subject *distinct *symmetries *mod *by *apart *limit **settings",
    "estimate": "subject **settings",
    "export": "subject to **settings",
    "heatmap": "puzzle *exact **settings",
    "holes": "puzzle **settings",
    "load": "path *kind *secondary *costs *ignore *header *decimal **keys",
    "make": "puzzle path *cell *gap *thickness **settings",
    "pack": "puzzle **settings",
    "pieces": "name",
    "plane": "pieces *each *effort *grid *orientations *match **settings",
    "prove": "subject *kind **settings",
    "puzzles": "",
    "rank": "subject solution **settings",
    "recurrence": "subject *distinct *symmetries **settings",
    "sample": "subject n *index **settings",
    "save": "result path *colour_by *captions",
    "sizes": "pieces *missing *up_to **settings",
    "solutions": "subject *distinct *symmetries *apart *limit **settings",
    "solve": "subject *minimize *maximize *apart **settings",
    "steps": "question subject arguments **keywords",
    "verify": "subjects *formula *span **settings",
}
RESULTS = """Card Certificate Estimate Heatmap HoleMap PlaneAnswer Progress Recurrence
Sizes Solution Working"""
ERRORS = "ExactCoverError ExactCoverWarning InvalidInput LimitReached Unsupported"

LIMITS = "json explain time-limit memory-limit jobs seed quiet"
PIECES = "pieces copies orientations grid legend from header"
PUZZLE = f"{PIECES} board keep remove optional wrap rules parts given leave labels"
SUBJECT = f"{PUZZLE} without secondary costs ignore decimal"
QUESTION, ON_A_BOARD = (f"{keys} {LIMITS} engine" for keys in (SUBJECT, PUZZLE))
LONG_RUN = "checkpoint checkpoint-every cluster"
FLAGS = {
    "solve": f"{QUESTION} batch minimize maximize apart letters out colour-by steps",
    "list": f"{QUESTION} {LONG_RUN} limit distinct symmetries apart out colour-by",
    "count": f"{QUESTION} {LONG_RUN} batch distinct symmetries apart limit mod range bfile by "
    "estimate steps out guess",
    "prove": f"{QUESTION} batch kind out steps",
    "check": f"{SUBJECT} {LIMITS}",
    "sizes": f"{PIECES} {LIMITS} engine missing up-to out",
    "plane": f"pieces orientations grid legend from {LIMITS} each effort out checkpoint "
    "checkpoint-every",
    "holes": f"{ON_A_BOARD} batch out",
    "pack": f"{ON_A_BOARD} batch out colour-by",
    "sample": f"{QUESTION} n index out colour-by steps",
    "heatmap": f"{ON_A_BOARD} out colour-by",
    "recurrence": f"{ON_A_BOARD} batch distinct symmetries steps out",
    "verify": f"{ON_A_BOARD} formula range",
    "cards": f"{ON_A_BOARD} n clues out",
    "make": f"{PIECES} board keep remove labels {LIMITS} cell gap thickness out",
    "export": f"{SUBJECT} {LIMITS} to out",
    "pieces": "json out",
    "puzzles": "json",
    "serve": "port no-browser time-limit memory-limit",
}
ROUTES = """get:/ get:/api/menu post:/api/open post:/api/edit post:/api/jobs get:/api/jobs/<name>
delete:/api/jobs/<name> post:/api/draw post:/api/save post:/api/shape"""


def same_words(found, wanted):
    return sorted(found) == sorted(wanted.split())


def test_the_public_names():
    assert same_words(ec.__all__, " ".join([*SIGNATURES, RESULTS, ERRORS]))
    assert all(getattr(ec, name).__doc__ for name in ec.__all__)


def test_type_checkers_see_every_public_name():
    tree = ast.parse(Path(ec.__file__).read_text("utf-8"))
    assert {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)} == {
        None,
        *ec.__all__,
    }


def test_no_submodule_hides_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(ec.__path__)} & {*ec.__all__}


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(name):
    stars = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    parameters = inspect.signature(getattr(ec, name)).parameters.values()
    assert " ".join(stars.get(p.kind, "") + p.name for p in parameters) == SIGNATURES[name]


def test_settings_engines_and_keys():
    common = "engine time_limit memory_limit jobs seed cancel progress"
    assert same_words(Settings.__annotations__, common)
    assert same_words(
        LongSettings.__annotations__, f"{common} given without {LONG_RUN.replace('-', '_')}"
    )
    released = "auto dlx bitset cpsat sat frontier kasteleyn recurrence induction"
    assert same_words(
        ENGINES, f"{released} shuffling greedy blocks skyline beam memo subsets partition cdcl"
    )
    assert same_words(
        pieces.KEYS,
        "name shape copies orientations value weight legend within covers group paint "
        "shapes edges numbers",
    )
    assert same_words(
        puzzle.KEYS,
        "format name board grid keep remove optional wrap pieces copies orientations given legend "
        "labels leave rules parts match border regions convention expect",
    )


@pytest.mark.parametrize("name", sorted({*FLAGS, *group.COMMANDS}))
def test_flags(name):
    options = [flag for p in group.program.get_command(None, name).params for flag in p.opts]
    assert same_words([flag.lstrip("-") for flag in options if flag[0] == "-"], FLAGS[name])


def test_routes():
    routes = re.findall(r'@_routes\.(\w+)\("([^"]+)"\)', inspect.getsource(app))
    assert same_words(map(":".join, routes), ROUTES)


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        *((f"{name} --help", "numpy yaml rich") for name in ("", "count", "verify")),
        *(
            (line, "numba scipy ortools pysat flint rich PIL flask")
            for line in ("solve pentominoes-6x10", "count strip-2x7", "solve missing-square-5x5")
        ),
        *(
            (line, "psutil numpy.ma exactcover.engines.frontier exactcover.core.child")
            for line in ("count --distinct scott", "count soma", "solve pentominoes-6x10")
        ),
    ],
)
def test_small_questions_import_nothing_slow(line, unwanted):
    script = f"import sys; from exactcover import cli; cli.run({line.split()}); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not {*printed.splitlines()[-1].split()} & {*unwanted.split()}


def test_no_commands_help_imports_numpy():
    lines = [[name, "--help"] for name in group.COMMANDS]
    script = (
        f"import sys; from exactcover import cli; [*map(cli.run, {lines})]; print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.count("Usage:") == len(lines)
    assert not {*printed.splitlines()[-1].split()} & {"numpy", "yaml", "rich"}
