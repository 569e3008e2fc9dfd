"""`prove`: a certificate that there is no solution."""

from __future__ import annotations

from functools import partial
from math import prod
from typing import TYPE_CHECKING, Annotated, Unpack

from exactcover import proofs
from exactcover.core import limits
from exactcover.core.errors import InvalidInput, Unsupported
from exactcover.core.messages import python_terms
from exactcover.core.portfolio import Member, NoAnswer, race
from exactcover.core.run import ProblemSettings, Run, Stepper, Steps
from exactcover.engines import policy
from exactcover.proofs import FAMILY_KINDS, KINDS, PLAIN, Solvable
from exactcover.questions.declaration import BATCH, OUT, SUBJECT, Option, question, shows
from exactcover.questions.results import Fields, Plain, Result, Summary

if TYPE_CHECKING:
    from exactcover.tiling.certificate import Certificate
    from exactcover.tiling.subjects import Subject

_LEAD = 300_000  # the work of the proofs before the search starts; drup finds solutions too
_QUICK_TO_COMPILE = 20_000  # places in the board's drawing, times pieces
# The search's share, against 1 for all the kinds together. A puzzle has kinds that succeed where no
# search does; those of a bare problem are searches themselves, and slower ones.
_SEARCH_SHARE, _SEARCH_SHARE_ON_A_PROBLEM = 0.7, 3.0
_KIND = Option(
    "Only this kind of certificate. Default: the simplest that is found.",
    "kind of certificate",
    choices=(*KINDS, *FAMILY_KINDS),
)
_OUT = Option(
    "Also write the certificate (.json), its picture (.svg, .png, .pdf, .tex), or a DRUP proof "
    "(.drat) with its clauses in FILE.cnf.",
    "FILE",
    endings=(*OUT.endings, "drat"),
)


@question(
    SUBJECT,
    "The certificate is one that 'check' accepts. A board such as 3x2N+1 is proved for every N. "
    "The exit code is 1 if there is a tiling.",
    out=_OUT,
    batch=BATCH,
    steps=shows("a proof by boundary words"),
)
def prove(
    run: Run,
    subject: Subject,
    *,
    kind: Annotated[str | None, _KIND] = None,
    **settings: Unpack[ProblemSettings],
) -> Result[Certificate | None]:
    """The simplest certificate found, which `check` has accepted; ``None`` if a solution exists.

    ``kind`` asks for one of "area", "uncoverable", "weights", "residues", "cases", "boundary",
    "frontier" and "drup". If there is no solution but no certificate of that kind is found, that is
    `Unsupported`. A family such as 3x2N+1 is proved for every N, by "colouring" or "strip".
    """
    from exactcover.engines import auto
    from exactcover.proofs.checking import confirm
    from exactcover.proofs.documents import nouns
    from exactcover.proofs.engine import AREA
    from exactcover.tiling.puzzle import Puzzle

    if run.output.ending == "drat" and (kind := kind or "drup") != "drup":
        raise InvalidInput("only a certificate of the kind 'drup' goes in a .drat file")
    reason = f"There is a {nouns(subject)[1]}, so there is nothing to prove: 'solve' shows one."
    try:
        if isinstance(subject, Puzzle) and subject.family:
            from exactcover.proofs import families

            reason = "Some N has a tiling, so there is nothing to prove."
            certificate = families.certificate(subject, run, kind)
        elif kind in FAMILY_KINDS:
            raise Unsupported(f"a certificate of the kind '{kind}' is for a board such as 3x2N+1")
        else:
            certificate = run.finish(_Proving(subject, kind).certificate(run))
    except Solvable as solvable:
        reason = f"{reason} {solvable}".strip()
        fields = {"kind": None, "certificate": None, "reason": reason}
        return Plain(run, None, fields, reason, is_no=True)
    confirm(subject, certificate.to_json(), run)
    auto.credit(run, AREA.name if policy.mode(run).shortcuts else run.engine)
    run.report.explain(f"the checker accepts the {certificate.kind} certificate")
    if run.output.terms is not python_terms:  # which would leave nothing for a caller to reword
        certificate.reword(run.output.terms)
    return Proved(run, certificate)


class Proved(Result["Certificate"]):
    status = "impossible"

    def fields(self) -> Fields:
        proof = self.value
        return {"kind": proof.kind, "reason": proof.reason, "certificate": proof.to_json()}

    def brief(self) -> str:
        from exactcover.proofs.documents import nouns

        return f"No {nouns(self.value.subject)[1]}. {self.value.reason}"

    def summary(self) -> Summary:
        return Summary("no", "No tiling", self.value.argument, [self.value])


class _Proving:
    """The search for a solution runs beside the search for a proof: either one may be hard."""

    def __init__(self, subject: Subject, kind: str | None) -> None:
        self.subject = subject
        self.kinds = tuple(KINDS) if kind is None else (kind,)
        self.portfolio = proofs.Portfolio(subject)
        self.impossible = False  # is known, though no certificate is

    def certificate(self, run: Run) -> Steps[Certificate]:
        """Raises `Solvable` if there is a solution."""
        from exactcover.engines import auto
        from exactcover.proofs import area
        from exactcover.proofs.documents import nouns

        is_named = not policy.mode(run).shortcuts
        if is_named and (yield from auto.find(self.subject, run)).found:
            raise Solvable
        at_a_glance = (area.find if self.kinds == ("area",) else proofs.obvious)(self.subject)
        if at_a_glance is not None and at_a_glance.kind in self.kinds:
            return at_a_glance
        self.impossible = at_a_glance is not None or is_named
        try:
            return (yield from race(self._plan(), run))
        except NoAnswer:
            if not self.impossible or len(self.kinds) > 1:
                raise
        whole = nouns(self.subject)[1]
        found = f"no certificate of the kind '{self.kinds[0]}' was found"
        raise Unsupported(f"there is no {whole}, but {found}: ask for another kind, or for none")

    def _plan(self) -> list[Member[Certificate]]:
        """The quick colourings go first, unless a construction may spare compiling a huge board."""
        from exactcover.proofs.engine import AREA
        from exactcover.tiling.puzzle import Puzzle

        size, share = 0, _SEARCH_SHARE_ON_A_PROBLEM
        if isinstance(puzzle := self.subject, Puzzle):
            size, share = prod(puzzle.board.extent) * len(puzzle.pieces), _SEARCH_SHARE
        lead = _LEAD if size <= _QUICK_TO_COMPILE else -2 * min(size, limits.CELLS)
        search = Member("search", self._search, "a solution would settle it", max(0, lead), share)
        refute = partial(self.portfolio.refute, self.kinds)
        proof = Member(AREA.name, refute, "a certificate would settle it", max(0, -lead))
        return [proof] if self.impossible else [proof, search._replace(delegates=True)]

    def _search(self, run: Run) -> Steps[Certificate]:
        from exactcover.engines import auto

        with Stepper(auto.find(self.subject, run)) as search:
            for work in search:
                yield work
                if self.portfolio.best:
                    raise NoAnswer("there is a certificate already")
        found, _, certificate = search.answer
        if found is not None:
            raise Solvable
        self.impossible = True
        if certificate and certificate.kind in self.kinds and certificate.difficulty <= PLAIN:
            return certificate
        raise NoAnswer("it shows that there is no solution, but gives no simple certificate")
