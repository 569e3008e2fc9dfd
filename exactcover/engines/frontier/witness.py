"""One solution, or the proof that there is none, at about the cost of a count.

A sweep runs forward and keeps some of its layers. If the last layer has a state, a path is traced
back from it, one stretch between kept layers at a time. Only states that agree with the stretch's
target on the bits that it leaves alone can lead there, and those few are swept again in shorter
stretches.
"""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

import numpy as np

from exactcover.core.arrays import Words
from exactcover.core.messages import counted
from exactcover.core.problem import Problem
from exactcover.core.run import Run, Steps
from exactcover.engines.frontier import transitions
from exactcover.engines.frontier.graph import expand, work_of
from exactcover.engines.frontier.layers import Chunk, SweepState, size_of
from exactcover.engines.frontier.orders import Component, best_order, hopeless, parts_of, plan_along
from exactcover.engines.frontier.plan import NO_OPTION

_STRETCHES = 8  # at least so many to a sweep, so that each level of tracing is that much shorter
_SHORT = 4  # steps that are traced in NumPy, with all their edges


class _Layer(NamedTuple):
    step: int
    keys: Words  # the states just before it


def find(problem: Problem, run: Run) -> Steps[list[int] | None]:
    if hopeless(problem):
        return None
    chosen: list[int] = []
    for part in parts_of(problem):
        run.check()
        if (options := (yield from _Tracer(part, run).solution())) is None:
            return None
        chosen += part.options[options].tolist()
    return chosen


class _Tracer:
    def __init__(self, part: Component, run: Run) -> None:
        self._problem, self._run = part.problem, run
        self._ranks = best_order(part.problem, part.fields).ranks
        self._plan = plan_along(part.problem, part.fields, self._ranks, run)
        self._moves: list[int] = []  # of the path, from its end

    def solution(self) -> Steps[list[int] | None]:
        yield 1000 + len(self._problem.rows.values) // 2  # the set-up
        start, end = self._plan.first_keys(), self._plan.n_steps
        if (kept := (yield from self._forward(_Layer(0, start), end, shown=True))) is None:
            return None
        yield from self._back(kept, end, start[0])  # a path ends at the key that it starts from
        options = self._plan.options[self._moves]
        return list(options[options != NO_OPTION].tolist())

    def _forward(self, start: _Layer, end: int, *, shown: bool) -> Steps[list[_Layer] | None]:
        """Some layers from ``start`` to before ``end``, if any state gets that far."""
        at = SweepState(self._ranks, [_reached(start.keys)], start.step)
        stepper = transitions.LayerStepper(self._problem, at, self._run, None)
        stride = -(-(end - start.step) // _STRETCHES)
        kept, gap, room = [start], 1, min(transitions.TUNING.kept_bytes, self._run.memory // 4)
        with closing(stepper.pool):
            while True:
                for work in stepper.advance(self._plan, min(at.step + stride, end)):
                    self._run.check()
                    if shown:
                        done = (at.step + stepper.share) / end
                        self._run.report.progress(done, counted(size_of(at.layer), "state"))
                    yield work
                if at.step == end or not size_of(at.layer):
                    return kept if size_of(at.layer) else None
                at.layer = [_reached(chunk.keys) for chunk in at.layer]
                if at.step >= kept[-1].step + gap:
                    kept.append(_Layer(at.step, np.concatenate([each.keys for each in at.layer])))
                    stepper.pool.aside += kept[-1].keys.nbytes
                if stepper.pool.aside > room and len(kept) > 3:
                    kept = kept[::2]
                    gap = min((kept[-1].step - start.step) // len(kept), stride)
                    stepper.pool.aside = sum(layer.keys.nbytes for layer in kept)

    def _back(self, kept: list[_Layer], end: int, target: Words) -> Steps[Words]:
        """Note the moves of a path to ``target``, and give its state in the first kept layer."""
        while kept:
            step, keys = kept.pop()
            near = _Layer(step, keys[self._agree(keys, target, step, end)])
            if end - step <= _SHORT:
                target = yield from self._by_edges(near, end, target)
            else:
                finer = yield from self._forward(near, end, shown=False)
                assert finer is not None
                target = yield from self._back(finer, end, target)
            end = step
        return target

    def _by_edges(self, start: _Layer, end: int, target: Words) -> Steps[Words]:
        keys, steps = start.keys, []
        for step in range(start.step, end):
            edges, keys = expand(self._plan.moves, step, keys)
            useful = np.flatnonzero(self._agree(keys, target, step + 1, end))
            steps.append((edges, useful))
            keys = keys[useful]
            yield work_of(len(edges.sources))
            self._run.check()
        state = 0  # the last layer holds the target alone
        for edges, useful in reversed(steps):
            edge = int((edges.targets == useful[state]).argmax())
            self._moves.append(int(edges.moves[edge]))
            state = int(edges.sources[edge])
        source: Words = start.keys[state]
        return source

    def _agree(self, keys: Words, target: Words, step: int, end: int) -> np.ndarray:
        """Which keys equal ``target`` in the bits that no step from ``step`` to ``end`` touches."""
        untouched = ~np.bitwise_or.reduce(self._plan.touched[step:end], axis=0)
        return np.asarray(~((keys ^ target) & untouched).any(axis=1))


def _reached(keys: Words) -> Chunk:
    """The states with a count of 1 each, so that no count grows long."""
    return Chunk(keys, np.ones((len(keys), 1), np.uint64))
