"""From a task to its answer: by the engine that the user named, or by a portfolio.

Nothing here knows any engine by name or reads a clock, so the same question gets the same plan. The
costs that the plan rests on are in `policy`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from exactcover.core.errors import Unsupported
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.problem import Problem, Solution
from exactcover.core.run import Run, Steps
from exactcover.engines import engine as engine_named
from exactcover.engines import policy
from exactcover.engines.protocol import Batches, Engine, Forecast, Reduction, Refuted, Request, Task
from exactcover.engines.protocol import Choice as Choice
from exactcover.engines.registry import REGISTRY, TASKS
from exactcover.tiling.subjects import Subject, answer_of, checked, problem_of
from exactcover.tiling.tilings import Tiling

if TYPE_CHECKING:
    from exactcover.tiling.certificate import Certificate

_ASKED_FOR = Forecast("it was asked for", 0, certain=True)
_TINY = Forecast("the options are so few that a plain search is quickest")


class Outcome(NamedTuple):
    """The answer to `find`."""

    found: Tiling | Solution | None  # None is proved impossible
    reason: str = ""
    certificate: Certificate | None = None  # if one turned up on the way

    @classmethod
    def refuted(cls, certificate: Certificate) -> Outcome:
        return cls(None, certificate.reason, certificate)


EXHAUSTED = Outcome(None, "Every possibility was ruled out; 'prove' gives a certificate.")


def find(subject: Subject, run: Run) -> Steps[Outcome]:
    found = yield from ask("find", subject, run, refuted=Outcome.refuted)
    if found is None and "unlisted shapes" in getattr(subject, "features", ()):
        return Outcome(None, "Every possibility was ruled out.")
    if found is None or isinstance(found, Outcome):
        return found or EXHAUSTED
    return Outcome(found if isinstance(found, Tiling) else answer_of(subject, found))


def find_aside(subject: Subject, run: Run) -> Steps[Tiling | Solution | None]:
    """`find` on the way to a larger answer. Only the name of the engine is reported."""
    aside = run.aside()
    outcome = yield from find(subject, aside)
    credit(run, aside.report.engine)
    return outcome.found


def count(
    subject: Subject, run: Run, mod: int | None = None, *, enough: float = math.inf
) -> Steps[int]:
    """An engine that visits the solutions stops once it has seen ``enough``, and gives as many.

    With weights it is their sum, in the whole units that `tiling.model` describes.
    """
    if isinstance(subject, Problem):
        task = "count" if subject.weights is None else "weigh"
    else:
        task = "weigh" if "weight" in subject.features else "count"
    if run.checkpoint is not None and task == "weigh":
        raise Unsupported("a count with weights cannot be checkpointed")
    if run.checkpoint is not None and run.engine == "auto":
        return _count_resumably(Request(task, subject, run, (mod,), None, enough))
    return ask(task, subject, run, mod, refuted=lambda _: 0, enough=enough)


def solutions(problem: Problem, run: Run) -> Batches:
    """Every solution, from one engine: that of the checkpoint, if there is one."""
    if engine := _quickest(problem, run):
        return engine.solutions(problem, run)
    choice = _writer_of_checkpoint(problem, run) or choose("list", problem, run)
    return announced(choice, run).solutions(problem, run)


def ask(
    task: Task,
    subject: Subject,
    run: Run,
    *arguments: object,
    refuted: Refuted | None = None,
    enough: float = math.inf,
) -> Steps[Any]:
    """The first answer of the engines' method for ``task``, which gets ``arguments`` too.

    With ``refuted``, the refuters take part.
    """
    run.report.found = 0
    if task in ("find", "count") and (engine := _quickest(subject, run)):
        return (yield from getattr(engine, task)(subject, run, *arguments))
    try:
        members = _members(Request(task, subject, run, arguments, refuted, enough))
        return (yield from race(members, run))
    except NoAnswer as gave_up:
        raise _refusal(task, subject, run, str(gave_up)) from None


def plan(
    task: Task,
    subject: Subject,
    run: Run,
    *arguments: object,
    refuted: Refuted | None = None,
    helpers: Iterable[Member[Any]] = (),
) -> Iterator[Member[Any] | float]:
    """The portfolio that `ask` runs, led by the caller's ``helpers`` unless an engine is named."""
    members = _members(Request(task, subject, run, arguments, refuted))
    return chain(helpers if run.engine == "auto" else (), members)


def _members(request: Request) -> Iterator[Member[Any] | float]:
    for choice in choices(*request[:3], refuters=request.refuted is not None):
        yield choice.member(request) if isinstance(choice, Choice) else choice


def can(task: Task, run: Run) -> bool:
    """Whether the engine that the user named has ``task``. If none was named, some engine has."""
    return run.engine == "auto" or REGISTRY[run.engine].can(task)


def is_tiny(subject: Subject) -> bool:
    return isinstance(subject, Problem) and subject.n_options <= policy.TINY_OPTIONS


def _quickest(subject: Subject, run: Run) -> Engine[Any] | None:
    """The engine for a problem that is too small to repay a plan, announced."""
    if is_tiny(subject) and run.engine == "auto" and run.checkpoint is run.cluster is None:
        return announced(Choice(engine_named(policy.TINY_ENGINE), _TINY), run)
    return None


def choose(task: Task, subject: Subject, run: Run) -> Choice:
    """The first engine of the plan that has a whole share, for a task that cannot be shared."""
    lesser = []
    for choice in choices(task, subject, run):
        if isinstance(choice, Choice):
            if choice.forecast.share >= 1:
                return choice
            lesser.append(choice)
    if not lesser:
        raise _refusal(task, subject, run)
    return lesser[0]


def announced(choice: Choice, run: Run) -> Engine[Any]:
    """The engine, for a caller that sets it to work outside a portfolio."""
    credit(run, choice.engine.name)
    run.report.explain(f"{choice.engine.name}: {choice.forecast.reason}")
    return choice.engine


def credit(run: Run, name: str | None) -> None:
    """Report ``name`` as the source of an answer that came from no portfolio."""
    run.report.engine = name


def choices(
    task: Task, subject: Subject, run: Run, *, refuters: bool = False
) -> Iterator[Choice | float]:
    """The engines for ``task`` in the order in which they start, with the numbers of a `Plan`.

    The geometric engines are asked first, and the puzzle is compiled only when their time is up.
    """
    if run.engine != "auto":
        engine = named(task, subject, run)
        silent = isinstance(engine, Reduction)  # the named engine explains itself in its turn
        yield Choice(engine, _ASKED_FOR._replace(reason="") if silent else _ASKED_FOR)
        return
    checked(subject)
    first, later = _candidates(task, refuters)
    clock = 0.0
    if not isinstance(subject, Problem):
        for offer in _offers(first, task, subject, run):
            yield clock
            yield offer._replace(start=clock + offer.forecast.delay)
            if offer.forecast.certain:
                return
            clock += offer.forecast.work or 0
    replaced = set()
    for name, wait in later:
        if name in replaced:
            continue
        yield clock + wait
        if other := engine_named(name).offer(REGISTRY[name], task, subject, run):
            replaced.add(other.forecast.replaces)
            head_start = (other.forecast.work or 0) / other.forecast.share
            yield other._replace(start=clock + max(wait, other.forecast.delay) - head_start)
            if other.forecast.certain:
                return


def _offers(names: list[str], task: Task, subject: Subject, run: Run) -> Iterator[Choice]:
    """The cheapest first. One that costs nothing is tried before the next engine is asked."""
    costly = []
    for name in names:
        if offer := engine_named(name).offer(REGISTRY[name], task, subject, run):
            if offer.forecast.cost:
                costly.append(offer)
            else:
                yield offer
    yield from sorted(costly, key=attrgetter("forecast.cost"))


def named(task: Task, subject: Subject, run: Run) -> Engine[Any]:
    """The engine that the user asked for, or a reduction that will use it. It has not declined."""
    checked(subject)
    entry = REGISTRY[run.engine]
    if not entry.can(task):
        for name, _ in _candidates(task, False)[1]:
            other = engine_named(name)
            if isinstance(other, Reduction) and other.works_through(entry):
                return other
    if reason := declines(run.engine, task, subject, run):
        raise Unsupported(f"the {run.engine} engine cannot answer this: {reason}")
    return engine_named(run.engine)


def declines(name: str, task: Task, subject: Subject, run: Run) -> str | None:
    """Why the engine ``name`` cannot do ``task``."""
    return engine_named(name).refusal(REGISTRY[name], task, subject, run)


def _refusal(task: Task, subject: Subject, run: Run, gave_up: str = "") -> Unsupported:
    """For when no engine is left: the reason of one that gave up, or of the first that declines."""
    if run.engine != "auto":
        return Unsupported(f"the {run.engine} engine cannot answer this: {gave_up}")
    for name, entry in REGISTRY.items():
        if entry.can(task) and (reason := declines(name, task, subject, run)):
            return Unsupported(f"the {name} engine cannot answer this: {reason}")
    return Unsupported(f"no engine can {TASKS[task]} here")


@cache
def _candidates(task: Task, refuters: bool) -> tuple[list[str], list[tuple[str, int]]]:
    """The engines that are asked first, and the others with their waits, the shortest first."""
    able = {
        name: entry.wait
        for name, entry in REGISTRY.items()
        if entry.can(task) or (refuters and entry.can("refute"))
    }
    later = [(name, wait) for name, wait in able.items() if wait is not None]
    first = [name for name, wait in able.items() if wait is None]
    return first, sorted(later, key=lambda pair: pair[1])


def _count_resumably(request: Request) -> Steps[int]:
    choice = yield from _for_checkpoint(request.subject, request.run)
    total: int = yield from race([choice.member(request)], request.run)
    return total


def _for_checkpoint(subject: Subject, run: Run) -> Steps[Choice]:
    """A checkpoint belongs to one engine: the one that wrote it, or else the likely winner."""
    able = []
    for choice in choices("count", subject, run):
        if isinstance(choice, Choice) and choice.forecast.work is not None:
            return choice
        able += [choice] if isinstance(choice, Choice) else []
    if writer := _writer_of_checkpoint(problem_of(subject), run):
        return writer
    works = []
    for engine, *_ in able if len(able) > 1 else ():
        works.append((yield from engine.measure(engine.view(subject), run.aside())))
    return able[works.index(min(works)) if works else 0]


def _writer_of_checkpoint(problem: Problem, run: Run) -> Choice | None:
    if run.checkpoint is None or run.engine != "auto":
        return None
    from exactcover.core import checkpoints

    name = checkpoints.engine_of(run, problem)
    return Choice(engine_named(name), Forecast("it wrote the checkpoint")) if name else None
