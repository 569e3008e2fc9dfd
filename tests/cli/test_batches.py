"""A batch that other processes share prints what one process would."""

import json

import pytest

import exactcover as ec
from exactcover.cli import batches, jobs
from exactcover.core import child
from exactcover.core.run import Output
from tests.commands import exactcover

LINES = 60
ODD_LINES = {17: "nonsense", 33: '{"board": "2y2"}', 41: '{"board": "10 10"}'}  # the last warns


@pytest.fixture
def batch(tmp_path):
    lines = [ODD_LINES.get(n, json.dumps({"board": f"2x{1 + n}"})) for n in range(LINES)]
    (path := tmp_path / "batch.jsonl").write_text("\n".join(lines))
    return path


@pytest.fixture
def shared(monkeypatch):
    """Workers start at once and are waited for. Gives the lines that this process answers."""
    for name, value in {"_TRIAL": 0, "_WORTH": 1e-9, "_SLOW": 1e9, "_CHUNK": 0}.items():
        monkeypatch.setattr(batches, name, value)
    ask, reply, answer = child.Child.ask, child.Child.reply, jobs.Request.answer
    busy, own = [], []

    def awaited(self, _):
        if self not in busy:
            return None
        busy.remove(self)
        return reply(self, 60)

    monkeypatch.setattr(child.Child, "ask", lambda *all: busy.append(all[0]) or ask(*all))
    monkeypatch.setattr(child.Child, "reply", awaited)
    monkeypatch.setattr(jobs.Request, "answer", lambda *all: own.append(all) or answer(*all))
    return own


@pytest.mark.parametrize("command", ["count", "solve --json", "prove --remove 1,1 --explain"])
def test_workers_change_nothing_that_is_printed(batch, shared, command):
    alone = exactcover(f"{command} --pieces domino --jobs 1 --batch", batch)
    assert (alone.code, len(shared)) == (2, LINES)
    assert "warning" in alone.err
    shared.clear()
    assert exactcover(f"{command} --pieces domino --jobs 3 --batch", batch) == alone
    assert len(shared) < LINES - 10


def test_the_counts_of_workers_are_fibonacci_numbers(batch, shared):
    counts = exactcover("count --pieces domino --jobs 2 --batch", batch).out.splitlines()
    now, then = 1, 2
    for number, count in enumerate(counts):
        assert number in ODD_LINES or count == str(now)
        now, then = then, now + then
    assert len(shared) < len(counts) == LINES


def test_the_lines_of_a_worker_that_dies_are_done_here(batch, shared, monkeypatch):
    alone, ask = exactcover("count --pieces domino --jobs 1 --batch", batch), child.Child.ask

    def ask_and_kill(self, *request):
        ask(self, *request)
        if len(shared) > LINES + 10:
            self._process.kill()

    monkeypatch.setattr(child.Child, "ask", ask_and_kill)
    assert exactcover("count --pieces domino --jobs 2 --batch", batch) == alone


def test_a_memory_limit_keeps_the_batch_in_one_process(batch, shared):
    exactcover("count --pieces domino --jobs 2 --memory-limit 1G --batch", batch)
    assert len(shared) == LINES


@pytest.mark.parametrize(("patience", "memory"), [(0.2, 2**30), (60, 2**10)])
def test_a_worker_gives_no_answer_that_its_own_limits_cut_short(monkeypatch, patience, memory):
    monkeypatch.setattr(batches, "_PATIENCE", patience)
    monkeypatch.setattr(batches.gc, "set_threshold", lambda _: None)
    request = jobs.Request("count", {}, {"engine": "dlx"}, Output(batch=True), False)
    assert batches._answers(request, {7: lambda: [ec.Puzzle("20x20", "domino")]}, memory) == {}
