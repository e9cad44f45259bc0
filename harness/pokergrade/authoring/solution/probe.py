"""Runs many trials of candidate functions against a solution, in one sandboxed process."""

import ast
import json
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pokergrade.authoring.solution.declarations import Constants, Declarations, Parameter, Routine
from pokergrade.authoring.solution.dialects import Code, Dialect, Function, Python
from pokergrade.errors import UsageError
from pokergrade.grading.binding_file import parse_binding
from pokergrade.intake import Source
from pokergrade.intake.matching import is_test
from pokergrade.result import Finding
from pokergrade.runner.project import Job
from pokergrade.runner.python import PythonProject
from pokergrade.runner.python.outline import definitions, parse
from pokergrade.runner.replies import parse_line
from pokergrade.runner.session import Driver

CHILD = Path(__file__).with_name("child")
RAISED = "!"
_SECONDS_A_TRIAL = 0.5
_SECONDS_IN_ALL = 25
"""Of running, after which no more is tried."""
_TRIALS_AT_ONCE = 500
_SURVEY_PIECES = 200

Step = Function | str
Rows = tuple[tuple[int, ...], ...]
Outcome = list[str]
"""For each row, `!` if it raised, or else the last value: `b:1`, `i:14`, `s:text`, `e:MEMBER`, or
`*:` and the ways to take it apart. What gives nothing shows what it printed, or else `b:0`."""


class Trial(NamedTuple):
    """Steps on a stack, repeated for each row of numbers.

    A function takes its arguments from the top, and leaves its result. `$n` pushes a number of the
    row, `[n` makes a list of the top n, `@n` pushes the nth from the bottom, and `x0` pops.
    """

    steps: tuple[Step, ...]
    rows: Rows = ((),)
    before: tuple[Step, ...] = ()
    """Done once. Each row finds on the stack what these have left."""


class Probe:
    """A trial that crashes or hangs has no outcome, and the others go on."""

    dialect: Dialect
    declarations: Declarations

    def __init__(self, job: Job) -> None:
        self._job = job
        self._numbers: dict[Function, int] = {}
        self._spent = 0.0
        self.sources = [each for each in job.layout.sources if not is_test(each.path)]

    def expect(self, steps: Iterable[Step]) -> None:
        """Functions that later trials may use, so that one build serves for all."""
        for step in steps:
            if isinstance(step, Function):
                self._numbers.setdefault(step, len(self._numbers))

    def run(self, trials: Sequence[Trial]) -> list[Outcome]:
        """An outcome for each trial."""
        self.expect(step for each in trials for step in (*each.before, *each.steps))
        if trials:
            self._plan(trials)
        pieces = [len(each.rows) * 322 // 2000 + 1 for each in trials]
        texts = self._texts(pieces)
        return [
            [*text.split("\x1f"), *[RAISED] * len(each.rows)][: len(each.rows)]
            if text
            else [RAISED] * len(each.rows)
            for each, text in zip(trials, texts, strict=True)
        ]

    def rigging(self, deck: str, deal: str, card: str) -> Function:
        """Takes a deck and some cards, and makes its method `deal` give those."""
        raise NotImplementedError

    def _plan(self, trials: Sequence[Trial]) -> None:
        raise NotImplementedError

    def _start(self) -> Driver:
        raise NotImplementedError

    def _call(self, trial: int, piece: int) -> str:
        raise NotImplementedError

    def _words(self, steps: Sequence[Step]) -> list[str]:
        return [each if isinstance(each, str) else f"f{self._numbers[each]}" for each in steps]

    def _texts(self, pieces: Sequence[int]) -> list[str]:
        """A reply is short, so the text of a trial comes in pieces, in hexadecimal."""
        texts: list[str] = []
        driver: Driver | None = None
        try:
            while len(texts) < len(pieces) and self._spent < _SECONDS_IN_ALL:
                driver = driver if driver and driver.alive else self._start()
                waiting = range(len(texts), min(len(texts) + _TRIALS_AT_ONCE, len(pieces)))
                calls = [self._call(n, piece) for n in waiting for piece in range(pieces[n])]
                began = time.process_time()
                exchange = driver.exchange("\n".join(["run", *calls]).encode(), _SECONDS_A_TRIAL)
                self._spent += exchange.seconds + time.process_time() - began
                replies = iter(map(parse_line, exchange.replies.splitlines()))
                for number in waiting:
                    given = [next(replies, None) for _ in range(pieces[number])]
                    whole = "".join(each if isinstance(each, str) else "?" for each in given)
                    if not re.fullmatch("([0-9a-f]{2})*", whole):
                        texts.append("")
                        driver.close()
                        break
                    texts.append(bytes.fromhex(whole).decode(errors="replace"))
        finally:
            if driver:
                driver.close()
        return texts + [""] * (len(pieces) - len(texts))


def unusable(cause: Finding) -> UsageError:
    """The error for a solution that cannot be built or loaded."""
    place = "".join(f" See `{each.file}`, line {each.line}." for each in cause.frames[:1])
    return UsageError(f"The solution cannot be run. {cause.message}{place} Mend it, and try again.")


class PythonProbe(Probe):
    """Its declarations are those of the loaded code, so tables and dataclasses are seen whole."""

    dialect = Python()

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        code = "\n".join(each.text for each in self.sources)
        defined = re.findall(r"^(?:class|def) +(\w+)|^([\w, ]+?) *(?::[^=\n]+)?=(?!=)", code, re.M)
        names = (name for pair in defined for name in re.findall(r"\w+", " ".join(pair)))
        self._names = [name for name in dict.fromkeys(names) if not name.startswith("_")]
        self._known = {"names": self._names, "fields": _fields(self.sources)}
        self._words_used = re.findall(r"\b__\w+__", code)
        self._plan([Trial(("survey",))])
        survey = json.loads(self._texts([_SURVEY_PIECES])[0] or "{}")
        broken = {each.path for each in self.sources if not parse(each.text)}
        for cause in self._project.causes:
            if any(frame.file in broken for frame in cause.frames):
                raise unusable(cause)
        self.declarations = Declarations(
            [
                Routine(kind, name, owner, tuple(Parameter(*each) for each in parameters))
                for kind, name, owner, parameters in survey.get("routines", ())
            ],
            [
                Constants(tuple(members), holder, is_enum=is_enum)
                for members, holder, is_enum in survey.get("constants", ())
            ],
        )

    def rigging(self, deck: str, deal: str, card: str) -> Function:
        code = Code(f'rigged(deck, "{deal}", cards)')
        return Function("rig", ((deck, "deck"), ("list", "cards")), code)

    def _plan(self, trials: Sequence[Trial]) -> None:
        rows = {rows: at for at, rows in enumerate(dict.fromkeys(each.rows for each in trials))}
        plan = self._known | {
            "words": self._words_used,
            "rows": list(rows),
            "trials": [(self._words(t.before), self._words(t.steps), rows[t.rows]) for t in trials],
            "functions": [
                "\n".join([*each.code.tables, self.dialect.source(each)]) for each in self._numbers
            ],
        }
        text = (CHILD / "probe.py").read_text(encoding="utf-8")
        binding = parse_binding("probe.py", text, "python")
        planned = replace(binding, text=f"{text}\nPLAN.update(json.loads({json.dumps(plan)!a}))")
        self._project = PythonProject(replace(self._job, binding=planned, names=self._names))

    def _start(self) -> Driver:
        return self._project.start()

    def _call(self, trial: int, piece: int) -> str:
        return f"classify {trial} {piece} 0"


def _fields(sources: Sequence[Source]) -> dict[str, list[str]]:
    """The attributes that each class gives its objects."""
    return {
        each.node.name: [
            node.attr
            for node in ast.walk(each.node)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        ]
        for source in sources
        for each in definitions(source)
        if isinstance(each.node, ast.ClassDef)
    }
