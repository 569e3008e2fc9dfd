"""Asking one engine, and then another that is independent of it.

The first engine is the user's or that of `auto`, and runs to the end. The others race within
a fixed amount of counted work, so the same ones finish on every machine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple

from exactcover import engines
from exactcover.core.errors import InvalidInput, LimitReached, Unsupported
from exactcover.core.portfolio import Member, NoAnswer, Plan, for_at_most, race
from exactcover.core.run import SECOND, Run, Steps
from exactcover.engines import auto
from exactcover.engines.registry import REGISTRY
from exactcover.questions.checking import verdict
from exactcover.tiling.model import Count
from exactcover.tiling.subjects import Subject

CHECKER = "checker"
_WORK = 15 * SECOND  # for a second opinion
_STAGGER = 100_000  # the work between two engines' starts: the first can usually confirm an answer


class Answer(NamedTuple):
    engine: str
    value: Count  # a count, or whether there is a tiling


def count(subject: Subject, run: Run) -> Steps[Answer]:
    value = yield from auto.count(subject, run)
    return Answer(str(run.report.engine), value)


def tileable(subject: Subject, run: Run) -> list[Answer]:
    """The engine's answer and, if it found a tiling, whether the checker accepts that."""
    found = run.finish(auto.find(subject, run)).found
    answers = [Answer(str(run.report.engine), found is not None)]
    if found is not None:
        answers.append(Answer(CHECKER, verdict(subject, found, run).valid))
    return answers


def again(
    task: Literal["count", "find"], subject: Subject, first: Answer, run: Run, work: int = _WORK
) -> Steps[Answer | None]:
    """The count, or whether there is a tiling, by another engine, if one finishes."""

    def start(name: str, run: Run) -> Steps[int]:
        try:
            if task == "count":
                return (yield from auto.count(subject, run.replace(engine=name)))
            return (yield from auto.find(subject, run.replace(engine=name))).found is not None
        except InvalidInput as error:  # the first engine did not need to lay the board out
            raise Unsupported(str(error)) from None

    aside, most = run.aside(jobs=1), work / max(1, abs(int(first.value)))
    try:
        value = yield from for_at_most(work, race(_plan(first, start, task, most), aside))
    except (NoAnswer, Unsupported, LimitReached) as error:
        if isinstance(error, LimitReached) and error.limit != "memory":
            raise
        return None
    return None if value is None else Answer(str(aside.report.engine), value)


def names(answers: Iterable[Answer]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(answer.engine for answer in answers))


def _plan(first: Answer, start: Callable[..., Steps[int]], task: str, most: float) -> Plan[int]:
    """The complete engines of other methods that take at ``most`` this work for a solution."""
    method = engines.engine(first.engine).method
    # Of equally quick engines `auto` takes the first, so a second opinion begins with the last.
    names = sorted(REGISTRY, key=lambda name: -(REGISTRY[name].wait or 0))[::-1]
    able = [name for name in names if REGISTRY[name].public and REGISTRY[name].can(task)]
    for place, name in enumerate(able):
        yield place * _STAGGER
        engine = engines.engine(name)
        is_kin = name == first.engine or (method and engine.method == method)
        if engine.complete and engine.work_per_solution <= most and not is_kin:
            yield Member(name, partial(start, name), delay=place * _STAGGER)
