"""Tables as people save them give the right answer or a refusal, and never another answer."""

import csv
import io
import random
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactcover as ec
from exactcover.formats import text
from tests.commands import exactcover
from tests.formats.files import read
from tests.puzzling import cells_of

pytestmark = pytest.mark.filterwarnings("error::exactcover.ExactCoverWarning")
DUTIES = "duty;am;pm;pay\nall;1;1;{}\nearly;1;0;{}\nlate;0;1;{}\n"


@pytest.mark.parametrize(
    ("content", "costs", "least"),
    [
        ("duty,am,pm,pay,note\nearly,1,,4,cheap\nlate,,1,3,cheap\nall,1,1,9,dear\n", 2, 7),
        ("duty,am,pm,pay,note\nearly,1,,4,cheap\nlate,,1,3,\nall,1,1,9,dear\n", "pay", 7),
        ("a,b,c,pay\n1,,,2\n,1,1,3\n1,1,1,9\n", 3, 5),
        ("am,pm,pay\n0,1,2\n1,0,3\n1,1,9\n", "pay", 5),
        ("id,am,pm,pay\n101,1,1,9\n102,1,0,4\n103,0,1,3\n", "PAY", 7),
        ("duty,am,pm,pay\r\nZoë,1,1,9\r\nRené,1,0,4\r\nlate,0,1,3\r\n".encode("cp1252"), 2, 7),
        ("duty,am,pm,pay\n,h,h,EUR\nall,1,1,9\nearly,1,0,4\nlate,0,1,3\nSource: us\n", "pay", 7),
        ("pay,am,note,pm,hours\n9,1,long,1,8\n4,1,,0,4\n3,0,,1,4\n", "pay", 7),
        ("9,1,1\n4,1,0\n3,0,1\n", 0, 7),
        ("duty,0,1,pay\nall,1,1,9\nearly,1,0,4\nlate,0,1,3\n", "pay", 7),
        ('"am" "pm" "pay"\n"all day" 1 1 9\n"early" 1 0 4\n"late" 0 1 3\n', "pay", 7),
        ('duty,am,pm,pay\n"all\nday",1,1,"2,900.25"\nx,1,0,"2,000"\ny,0,1,901\n', 2, "2900.25"),
        ("am,pm,pay\n1,1,9.125\n1,0,4.001\n0,1,3\n", "pay", "7.001"),
        (DUTIES.format(9, 4, "3,5"), "pay", "7.5"),
        (DUTIES.format("$9", "$4", "$3.50"), "pay", "7.5"),
        (DUTIES.format("1.200,00 €", "400,00 €", "(350,00 €)"), "pay", 50),
        (DUTIES.format("1\u202f200", "1'400", "−EUR 350"), "pay", 1050),
        (DUTIES.format("$1,200", "$400", "$900"), "pay", 1200),
        (DUTIES.format("19/2", "7/2", "5/2"), "pay", 6),
        (DUTIES.format("2.5", "1e15", "3.5") + "alt;1;1;20\n", "pay", "2.5"),
    ],
)
def test_costs_in_tables(content, costs, least):
    best = ec.solve(read("t.csv", content, table={"costs": costs}), minimize="cost")
    assert (best.objective, best.optimal) == (Fraction(least), True)


@pytest.mark.parametrize(
    "content",
    [
        "name,a,b,c,note\nfirst,1,,,new\nsecond,,1,1,old\nthird,1,1,1,old\n",
        "name,a,b\nall,1,1\n# 1 early,1,0\n# 2 late,0,1\n",
        "name,1,2,3\nA,1,0,0\nB,0,1,1\nC,1,1,1\n",
        "0,1,2\n1,0,0\n0,1,1\n1,1,1\n",
        ",0,1\n2,1,0\n0,0,1\n1,1,1\n",
        "   0  1  2\n0  1  0  0\n1  0  1  1\n2  1  1  1\n",
        "# 3 rows of 2, with 1 for yes\n1 0\n0 1\n1 1\n",
        "who,a,b\np,1,0\nq,0,1\nr,1,1\nTotal,2,2\n",
        "Roster,2024\nwho,a,b\np,1,0\nq,0,1\nr,1,1\n",
        "a,b,note\n1,,\n,1,\n1,1,\n",
        "a,b,misc\n1,0,ask Bob first\n0,1,\n1,1,\n",
        "a,b\n(h),(h)\n1,0\n0,1\n1,1\n",
        "who,Tue,\nwho,am,pm\np,1,0\nq,0,1\nr,1,1\n",
        "Ann,1,0\nAnn,0,1\nBob,1,1\n",
        "tile,a,b\nI,1,0\nO,0,1\nL,1,1\n",
        "a,b,pay\n1,0,4\n0,1,3\n1,1,9\n",
        "a;b\nWAHR;FALSCH\nFALSCH;WAHR\nWAHR;WAHR\n",
        ",,,\n,Roster,,\n,,,\n,who,a,b\n,x,1,0\n,Evening,,\n,y,0,1\n,z,1,1\n",
    ],
)
def test_three_options_with_two_solutions(content):
    problem = read("t.csv", content)
    assert (list(problem.labels.numbers), ec.count(problem)) == ([0, 1, 2], 2)


@pytest.mark.parametrize(
    ("content", "table", "message", "remedy", "count"),
    [
        ("0,1\n1,0\n0,1\n1,1\n", {}, ":1: .*header=1 .*header=0", {"header": 1}, 2),
        ("0,1\n1,0\n0,1\n1,1\n", {}, ":1: .*header=1 .*header=0", {"header": 0}, 3),
        ("Week,1\nwho,a,b\nx,1,0\ny,0,1\n", {}, ":1: .*header=", {"header": 2}, 1),
        ("a,b,hours\n1,0,1\n0,1,4\n", {}, ":3: .*ignore='hours'", {"ignore": ["hours"]}, 1),
        ("a,b,c\n1,,\n,1,\n", {}, "'c' is empty.*ignore='c'", {"ignore": ["c"]}, 1),
        ("a,b\nl,O\n1,0\n0,1\n", {}, ":2: .* is 'l'.*header=2", {"header": 2}, 1),
        ("a,b\ndone,open\n1,0\n0,1\n", {}, ":2: .* is 'done'.*header=2", {"header": 2}, 1),
        ("yes,no\n1,0\n0,1\n", {}, ":1: .* is 'yes'.*header=1", {"header": 1}, 1),
        ("option,a,b\n1,1,0\n0,0,1\n", {}, ":2: .*ignore='option'", {"ignore": ["option"]}, 1),
        ("a,b,c\n1,0,in\n0,1,out\n1,1,in\n", {}, ":2: .*'in' and 'out'", {"ignore": ["c"]}, 2),
        ("a,b,weight\n1,0,1\n0,1,1\n", {}, ":2: .*ignore='weight'", {"ignore": ["weight"]}, 1),
        ("a,b,night duty\n1,0,in\n0,1,in\n", {}, ":2: .* may be a note", {"ignore": [2]}, 1),
        ("a,b,c\n1,0,-1\n0,1,-1\n", {}, ":2: .* '-1' .*ignore='c'", {"ignore": ["c"]}, 1),
        ("a,b,c\nin,1,0\nout,0,1\nin,1,1\n", {}, ":2: .*ignore='a'", {"ignore": ["a"]}, 2),
        ("a,b,c\n0,1,0\n1,0,1\n7,1,1\n", {}, ":4: .* is '7'", {"ignore": ["a"]}, 2),
        ("a,b,c\n1,,x\n,1,\n", {}, ":2: .* field 3 is 'x'", {"ignore": [2]}, 1),
        (
            DUTIES.format("1.200", 400, 350),
            {"costs": 2},
            ":2: .*1.2 or 1200",
            {"decimal": "comma"},
            2,
        ),
        ("who,pay,a,b\nx,4,1,0\ny,3,0,1\n", {"costs": 1}, ":2: .* is '4'", {"costs": 0}, 1),
        ("pay,a,b\n4,1,0\n3,0,1\n", {"costs": 1}, "count from 0", {"costs": 0}, 1),
        (
            "who,1,2,3\nx,1,0,0\ny,0,1,0\n",
            {"secondary": [2]},
            r"1\.\.1",
            {"secondary": ["2..2"]},
            1,
        ),
    ],
)
def test_an_ambiguous_table_names_its_remedy(content, table, message, remedy, count):
    def problem(table):
        return read("t.csv", content, None, table.pop("secondary", ()), table)

    with pytest.raises(ec.InvalidInput, match=message):
        problem({**table})
    assert ec.count(problem(table | remedy)) == count


@pytest.mark.parametrize(
    ("content", "costs", "line"),
    [
        ("who,a,b\nfirst,x,\nsecond,,1\nthird,1,1\n", None, 2),
        ("who,a,b\nfirst,1,0\nsecond,yes,no\nthird,0,1\n", None, 3),
        ("who,a,b\nfirst,1,0\nsecond,0,1\nTotal,1,1\n", None, 4),
        ("who,a,b\nfirst,#REF!,\nsecond,,1\nthird,1,1\n", None, 2),
        ("first,NaN,\nsecond,,1\nthird,1,1\n", None, 1),
        ("l,O,1\n1,0,0\n0,1,1\n", None, 1),
        ("a,b\n1,0\n1 1\n0,1\n", None, 3),
        ("who,a,b,pay\np,1,0,4\nq,,,2\nr,0,1,3\n", "pay", 3),
        ("2,0,1\n1,0,0\n0,1,1\n", None, 1),
        ("who,a,b\nfirst,1,NaN\nsecond,0,NaN\n", None, 2),
        ("a;b\n1,1\n1;0\n0;1\n", None, 2),
        ('a,b,note\n1,0,"open\n0,1,x\n1,1,5" wide\n', None, 2),
        ("a,b,pay\n1,0,3,5\n0,1,2,5\n", "pay", 2),
        ("a,b,pay\n1,0,\n0,1,2\n", "pay", 2),
        (DUTIES.format("$9", "4 €", "$3"), "pay", 3),
        (DUTIES.format("9.5", "4,5", "3.5"), "pay", 3),
        (DUTIES.format("9k", "400", "300"), "pay", 2),
    ],
)
def test_no_row_is_lost_in_silence(content, costs, line):
    with pytest.raises(ec.InvalidInput, match=f"t.csv:{line}: "):
        read("t.csv", content, table={"costs": costs})


@pytest.mark.parametrize(
    "content",
    [
        "My board\n\n,x,x\nx,x,x\n",
        "My board,,\n,,\n,x,x\nx,x,x\n,,\nDrawn by us,,\n",
        ";;\n;;\n0;1;1\n1;1;1\n",
        "0,1,2\n0,1,1\n1,1,1\n",
        ",0,1,2\n0,False,True,True\n1,True,True,True\n",
        ",#,#\n#,#,#\n",
    ],
)
def test_boards_under_titles(content):
    board = read("b.csv", content, "board", pieces="domino")
    assert cells_of(board) == [(1, 2), (1, 3), (2, 1), (2, 2), (2, 3)]


def test_text_is_decoded_as_it_was_written():
    rng = random.Random(0)
    for marks in ["#.", "■□", "🟥⬜", "#·", "█ ", "é#", "积木"] * 10:
        drawn = "".join(rng.choices(marks + "\n", k=rng.randint(1, 40)))
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
            assert text.decode(drawn.encode(encoding), None) == drawn


WORDS = [
    "early",
    "late shift",
    "Zoë",
    "# 1",
    "#2 van",
    "no. 1",
    "a, b",
    "x; y",
    '5" pipe',
    "7b",
    "x",
]
ITEMS = [list("abcd"), range(4), range(1, 5), ["am", "pm", "x", "y"], ["option", "b", "index", "d"]]


def amount(cost, rng, comma):
    """A way to print every cost of a column."""
    form = rng.choice(["{:g}", "{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €", "{:,g}"])
    swap = str.maketrans(",.", ".,") if comma else {}
    return [form.format(float(each)).translate(swap) for each in cost]


# In place of 0 and of 1. With no heading, or with two rows, the second kind could be names.
SLIPS = (
    ["O", "no", "off", "0?", "'0", "flase", "#REF!", "#N/A", "NaN"],
    ["l", "x", "yes", "on", "1*", "ture", "#DIV/0!"],
)
ANYTHING = ["00x", "9", "out", "away"], ["done", "q", "11", "7"]


def mistype(entries, matrix, kinds, rng):
    """Spoil some cells, a whole row or a whole column. Each 0 is spoilt alike, and so is each 1."""
    cells = [(i, j) for i, row in enumerate(entries) for j, entry in enumerate(row) if entry != ""]
    i, j = rng.choice(cells)
    in_row, in_column = ([c for c in cells if c[0] == i], [c for c in cells if c[1] == j])
    typos = [rng.choice(each) for each in rng.choice(kinds)]
    for i, j in rng.choice([rng.sample(cells, rng.randint(1, 2)), in_row, in_column]):
        entries[i][j] = typos[matrix[i][j]]


def saved(rng, has_typos=False):
    """A file, the settings that go with it, and the rows and costs that it stands for."""
    height, width = rng.randint(2, 6), rng.randint(2, 4)
    matrix = [[int(rng.random() < 0.5) for _ in range(width)] for _ in range(height)]
    for row in matrix:
        row[rng.randrange(width)] = 1
    scale = rng.choice([1, 100, Fraction(1, 4)])
    cost = [rng.randint(0, 30) * scale for _ in matrix] if rng.random() < 0.6 else None
    style = rng.choice(["excel", "excel-de", "excel-unicode", "libreoffice", "pandas"])
    no, yes = rng.choice([(0, 1), (0, 1), ("", 1), ("FALSE", "TRUE"), (0.0, 1.0)])
    entries = [[yes if bit else no for bit in row] for row in matrix]
    is_headed = bool(cost) or style == "pandas" or rng.random() < 0.8
    if has_typos:
        mistype(entries, matrix, [SLIPS] + [ANYTHING] * (is_headed and height > 2), rng)
    names = rng.choice(ITEMS)
    columns = [(names[n], [row[n] for row in entries]) for n in range(width)]
    others = [("pay", amount(cost, rng, style == "excel-de"))] if cost else []
    others += [("note", rng.choices([*WORDS, "", ""], k=height))] * (rng.random() < 0.4)
    for column in others:
        columns.insert(rng.choice([len(columns), rng.randint(0, len(columns))]), column)
    if rng.random() < 0.6:
        column = rng.choice([("duty", rng.sample(WORDS, height)), ("id", range(1, height + 1))])
        columns.insert(rng.choice([0, 0, 0, len(columns)]), column)
    heading, *rows = zip(*([name, *values] for name, values in columns), strict=True)
    table = {"costs": "pay"} if cost else {}
    if style == "pandas":
        frame = pd.DataFrame(rows, rng.sample(range(height), height), heading)
        content = frame.to_csv(index=rng.random() < 0.5, sep=rng.choice(",,\t;"))
        return content.encode(), table, matrix, cost
    blank = [""] * len(heading)
    above = [heading] * is_headed
    if above and rng.random() < 0.2:
        above.append(
            [
                "EUR" if name == "pay" else "" if name in ("duty", "id", "note") else "h"
                for name in heading
            ]
        )
    if rng.random() < 0.3:
        above = [[rng.choice(["Roster", "Week 1", "Plan, v2"]), *blank[1:]], blank, *above]
    rows = above + rows + [blank] * rng.randint(0, 1)
    margin, stream = [""] * (rng.random() < 0.15), io.StringIO()
    separator, encoding = {
        "excel": (",", "utf-8-sig"),
        "excel-de": (";", "cp1252"),
        "excel-unicode": ("\t", "utf-16"),
        "libreoffice": (",", "utf-8"),
    }[style]
    quoting = csv.QUOTE_NONNUMERIC if style == "libreoffice" else csv.QUOTE_MINIMAL
    csv.writer(stream, delimiter=separator, quoting=quoting).writerows([*margin, *r] for r in rows)
    return stream.getvalue().encode(encoding), table, matrix, cost


def is_read(seed, has_typos=False):
    content, table, matrix, cost = saved(random.Random(seed), has_typos)
    try:
        problem = read("t.csv", content, table=table)
    except ec.InvalidInput:
        return False
    assert problem.fingerprint == ec.Problem.from_matrix(matrix).fingerprint, content
    assert (problem.costs, list(problem.labels.numbers)) == (cost, [*range(len(matrix))]), content
    return True


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_a_saved_table_is_read_rightly_or_refused(seed):
    is_read(seed)


def test_a_table_with_typos_is_refused():
    assert not any(is_read(seed, has_typos=True) for seed in range(600))


def test_most_saved_tables_are_read():
    assert sum(map(is_read, range(300))) > 240


def test_flags_on_the_command_line(tmp_path):
    (table := tmp_path / "t.csv").write_bytes(b"id;a;b;pay\n101;1;1;1.200\n102;1;0;4\n103;0;1;3\n")
    goal = "solve --costs pay --decimal comma --given 101 --minimize cost --json"
    assert exactcover(goal, table).json["objective"] == "1200"
    (flights := tmp_path / "spp.txt").write_bytes(b"3 3\n10 2 1 2\n7 1 3\n30 3 1 2 3\n")
    assert exactcover("export --to dlx", flights).code == 2
    assert exactcover("export --to dlx --ignore costs", flights).code == 0
