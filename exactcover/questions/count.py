"""`count`: how many solutions there are."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Unpack, overload

from exactcover.core.errors import InvalidInput, Unsupported, printable
from exactcover.core.integers import decimal
from exactcover.core.messages import Message, Setting
from exactcover.core.run import SLICE, LongSettings, Run, Steps
from exactcover.engines.registry import REGISTRY
from exactcover.questions.declaration import (
    BATCH,
    HANDOUT,
    SUBJECT,
    Distinct,
    Option,
    Symmetries,
    question,
    shows,
    under,
    whole,
)
from exactcover.questions.results import AtLeast, Fields, Result, Summary, grouped, so_far, some

if TYPE_CHECKING:
    from exactcover.tiling.model import Count
    from exactcover.tiling.puzzle import Puzzle
    from exactcover.tiling.subjects import Subject

_MOST_ROWS = 1000  # of a table on the page
_DISTINCT = Setting("distinct", True)
_APART = Option("Only assemblies that come apart by sliding.", excludes=("by",))
_LIMIT = Option("Stop at N: 2 tests uniqueness.", "N", whole("the limit", 1), excludes=("by",))
Mod: TypeAlias = Annotated[
    int | None, Option("Give the remainder modulo M.", "M", whole("the modulus", 1))
]
By: TypeAlias = Annotated[
    str | Sequence[str] | None,
    Option(
        "piece:NAME, pieces, cuts, set, orientation or uncovered. Repeats.", "WHAT", repeats=True
    ),
]


@overload
def count(
    subject: Subject,
    *,
    distinct: bool = False,
    symmetries: str | None = None,
    mod: int | None = None,
    by: None = None,
    apart: bool = False,
    limit: int | None = None,
    **settings: Unpack[LongSettings],
) -> int | Any: ...  # a Fraction only if a piece's weight is one
@overload
def count(
    subject: Puzzle,
    *,
    by: str | Sequence[str],
    distinct: bool = False,
    symmetries: str | None = None,
    mod: int | None = None,
    **settings: Unpack[LongSettings],
) -> dict[Any, int]: ...
@question(SUBJECT, batch=BATCH, steps=shows("Kasteleyn's determinant"), out=HANDOUT)
def count(
    run: Run,
    subject: Subject,
    *,
    distinct: Distinct = False,
    symmetries: Symmetries = None,
    mod: Mod = None,
    by: By = None,
    apart: Annotated[bool, _APART] = False,
    limit: Annotated[int | None, _LIMIT] = None,
    **settings: Unpack[LongSettings],
) -> Result[Count | dict[Any, Any]]:
    """The exact number of tilings or solutions, or its remainder modulo ``mod``.

    If pieces have weights, each tiling counts as their product, and the sum may be a `Fraction`.
    ``distinct`` counts up to the puzzle's symmetry, or with ``symmetries="rotations"`` up to
    rotation alone. ``by`` gives a count for each kind of tiling: "piece:NAME", "pieces", "cuts",
    "set", "orientation" or "uncovered"; a list of these counts jointly. A long count can be saved
    to ``checkpoint`` every ``checkpoint_every`` seconds, and run on a Dask ``cluster``. ``apart``
    counts only the assemblies that come apart by sliding. With ``limit`` it stops at that many, so
    ``count(subject, limit=2) == 1`` says that a solution is unique.
    """
    from exactcover.tiling.subjects import puzzle_of

    subject = under(subject, symmetries, distinct)
    weighted = "weight" in getattr(subject, "features", ())
    if mod and weighted and any(p.weight.denominator > 1 for p in puzzle_of(subject, "").pieces):
        raise Unsupported("a remainder needs whole numbers, and a piece's weight is a fraction")
    if mod and limit:
        raise InvalidInput("a count with a limit takes no modulus")
    if weighted and (limit or apart):
        setting = Setting("limit") if limit else Setting("apart", True)
        raise Unsupported(Message("a count with {} cannot honour weight", setting))
    if not apart:
        warn_of_assemblies(subject, run)
    if by is not None:
        puzzle = puzzle_of(subject, Setting("by"))
        return Groups(
            run, _by_kind(puzzle, run, features(by), mod, distinct), puzzle, distinct, mod, limit
        )
    if apart:
        total = _coming_apart(subject, run, distinct, limit, mod)
    else:
        is_plain = not (weighted or mod)  # otherwise a number of solutions bounds nothing
        with so_far(lambda seen: _at_least(run, seen, limit) if is_plain else None):
            total = run.finish(_counting(subject, run, mod, distinct, limit))
    found = _rescaled(subject, min(total, limit or total), mod)
    return Counted(run, found, subject, distinct, mod, limit)


class Counted(Result[Any]):
    def __init__(
        self,
        run: Run,
        value: Any,
        subject: Subject,
        distinct: bool,
        mod: int | None,
        limit: int | None,
    ) -> None:
        super().__init__(run, value)
        self.subject, self.distinct, self.mod, self.limit = subject, distinct, mod, limit
        self.weighted = "weight" in getattr(subject, "features", ())

    def fields(self) -> Fields:
        at_limit = {"at_limit": self.value == self.limit} if self.limit else {}
        return {"count": decimal(self.value), **at_limit}

    def text(self) -> str:
        return decimal(self.value)

    def summary(self) -> Summary:
        return self._summary(self.value)

    def _summary(self, total: Count) -> Summary:
        if self.mod or total == self.limit:
            rest = f"{grouped(total)} modulo {grouped(self.mod or 1)}"
            return Summary("yes", rest if self.mod else f"At least {some(total, 'tiling')}")
        text = "Counted, " if self.run.report.caveats else "Counted exactly, "
        group = "rotation" + " and reflection" * getattr(self.subject, "reflects", True)
        text += f"up to {group}." if self.distinct else "turned and mirrored ones too."
        if self.weighted:
            return Summary("yes", f"A total weight of {grouped(total)}", text)
        headline = some(total, "distinct tiling" if self.distinct else "tiling")
        return Summary("yes" if total else "no", headline, text)


class Groups(Counted):
    """A count for each kind of tiling."""

    subject: Puzzle

    def fields(self) -> Fields:
        return {"groups": named_groups(self.subject, self.value)}

    def text(self) -> str:
        groups = named_groups(self.subject, self.value)
        width = max(map(len, groups), default=0)
        return printable("\n".join(f"{k:{width}}  {n}" for k, n in groups.items()) or self.brief())

    def brief(self) -> str:
        nothing = "every kind has a total weight of 0" if self.weighted else "no tilings"
        groups = named_groups(self.subject, self.value)
        return "; ".join(f"{kind}: {n}" for kind, n in groups.items()) or nothing

    def summary(self) -> Summary:
        total = sum(self.value.values())
        kinds = named_groups(self.subject, self.value)
        table = list(zip(kinds, map(grouped, self.value.values()), strict=True))
        summary = self._summary(total % self.mod if self.mod else total)
        cut = f" The table has the first {_MOST_ROWS:,} of {len(table):,} kinds."
        text = summary.text + cut * (len(table) > _MOST_ROWS)
        return summary._replace(text=text, table=table[:_MOST_ROWS])


def warn_of_assemblies(subject: Subject, run: Run) -> None:
    """BurrTools, by default, reports only the assemblies that come apart."""
    if getattr(subject, "convention", None) == "burrtools":
        cause = "these are assemblies: without {}, whether they can be taken apart is not tested"
        run.report.warn(Message(cause, Setting("apart", True)))


def features(by: str | Sequence[str]) -> list[str]:
    """The value of ``by``, which is one or several."""
    from exactcover.tiling import values

    if not (listed := [values.text(each, "by") for each in values.listed(by)]):
        raise InvalidInput(Message("{} needs something to count by", Setting("by")))
    return listed


def named_groups(puzzle: Puzzle, groups: Mapping[Hashable, Count]) -> dict[str, str]:
    from exactcover.tiling.kinds import key_text

    return {key_text(puzzle, kind): decimal(n) for kind, n in groups.items()}


def _at_least(run: Run, seen: int | None, limit: int | None) -> AtLeast | None:
    """An engine that does not visit the solutions may have been counting those of other boards."""
    from exactcover import engines

    name = run.report.engine
    if seen is None or name not in REGISTRY or not engines.engine(name).work_per_solution:
        return None
    return AtLeast(run, min(seen, limit or seen))


def _counting(
    subject: Subject, run: Run, mod: int | None, distinct: bool, limit: int | None
) -> Steps[int]:
    from exactcover.core.portfolio import Member, race
    from exactcover.engines import auto
    from exactcover.tiling.subjects import puzzle_of

    count = partial(auto.count, subject, mod=mod, enough=limit or float("inf"))
    if distinct:
        count = partial(_count_classes, puzzle_of(subject, _DISTINCT), mod)
    # Burnside's lemma and the sweep of a whole set of polyforms cannot stop at a limit.
    if limit is None or not (distinct or getattr(subject, "polyforms", None)):
        return count(run)
    plan = [Member("count", count, delegates=True)]
    if run.checkpoint is None and (auto.can("list", run) or auto.can("tally", run)):
        plan.insert(0, Member("list", partial(_listed, subject, distinct, limit), delegates=True))
    return race(plan, run)


def _count_classes(puzzle: Puzzle, mod: int | None, run: Run) -> Steps[int]:
    from exactcover.engines import auto

    terms = [(1, puzzle)]
    if puzzle.convention:
        from exactcover.tiling import classes

        terms = classes.terms(puzzle)
    if len(terms) > 1 and run.checkpoint is not None:
        cause = "a count of assemblies of which only some have mirror images cannot be checkpointed"
        raise Unsupported(f"{cause}, but a list of them can")
    total = 0
    with so_far(lambda seen: seen if len(terms) == 1 else None):  # later terms may be negative
        for sign, part in terms:
            total += sign * (yield from auto.ask("classes", part, run, mod, refuted=lambda _: 0))
    return total


def _listed(subject: Subject, distinct: bool, limit: int, run: Run) -> Steps[int]:
    from exactcover.questions.listing import listing

    total, found = 0, listing(subject, run, distinct=distinct).batches
    with so_far(lambda _: total), closing(found):
        for batch in found:
            if (total := total + batch.n_rows) >= limit:
                break
            yield SLICE
    return total


def _coming_apart(
    subject: Subject, run: Run, distinct: bool, limit: int | None, mod: int | None
) -> int:
    from exactcover.questions import apart

    puzzle = apart.accepted(subject, run, distinct=distinct)
    total = 0
    with (
        so_far(lambda _: None if mod else AtLeast(run, total)),
        closing(apart.coming_apart(puzzle, run, distinct)) as found,
    ):
        for _ in found:
            if (total := total + 1) == limit:
                break
    return total


def _by_kind(
    puzzle: Puzzle, run: Run, by: Sequence[str], mod: int | None, distinct: bool
) -> dict[Hashable, Count]:
    from exactcover.engines import auto
    from exactcover.tiling.kinds import Joint, in_order, kinds
    from exactcover.tiling.values import folded

    if run.checkpoint is not None:
        raise Unsupported("a count by kind cannot be checkpointed")
    words = tuple(map(folded, by))
    if {*words} <= {"pieces", "cuts"} and auto.can("tally", run):
        offers = auto.choices("tally", puzzle, run)
        if any(isinstance(offer, auto.Choice) for offer in offers):
            found = run.finish(auto.ask("tally", puzzle, run, words, distinct))
            keyed = {Joint(kind) if kind[1:] else kind[0]: n for kind, n in found.items()}
            return {key: _rescaled(puzzle, n, mod) for key, n in in_order(keyed).items()}
    sorting = kinds(puzzle, by)
    if distinct:
        from exactcover.engines.reductions.listing import tally
        from exactcover.questions.listing import batches
        from exactcover.tiling.classes import Classes

        if not Classes(puzzle).keep(sorting.variable_of):
            cause = "{} does not go with {}: a motion changes a tiling's kind"
            raise Unsupported(Message(cause, Setting("by", " and ".join(by)), _DISTINCT))
        steps = tally(puzzle.gap_model.problem, batches(puzzle, run, distinct=True), sorting)
    else:
        steps = auto.ask("count_by", puzzle, run, sorting, refuted=lambda _: {})
    counts = {kind: n for kind, n in run.finish(steps).items() if n}  # weights may cancel
    return {key: _rescaled(puzzle, n, mod) for key, n in sorting.groups(counts).items()}


def _rescaled(subject: Any, total: int, mod: int | None) -> Count:
    found: Count = total
    if "weight" in getattr(subject, "features", ()):
        from exactcover.tiling.model import rescaled

        found = rescaled(subject, total)
    return found % mod if mod else found
