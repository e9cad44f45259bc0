"""The ways in which a solution's hands may be made and asked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pokergrade.authoring.solution.decks import DeckForm
from pokergrade.authoring.solution.declarations import Declarations, Parameter, Routine, last_word
from pokergrade.authoring.solution.dialects import Code, Function, element_of
from pokergrade.authoring.solution.probe import Probe, Step

_ADDS = re.compile(r"add|append|push|insert|receive|take|give|put|set|accept|deal|draw|load", re.I)
_NEVER_ADDS = re.compile(r"__|operator|(is|has|get)(_|[A-Z])|remove|compare|beats|count|contains")
_PREPARES = re.compile(
    r"sort|eval|classif|analy|count|tally|update|comput|calc|rank|score|order|determine|final"
    r"|process|arrange|prepare|check_?hand",
    re.I,
)
_NEVER_ASKED = re.compile(r"__|operator|.*(shuffle|deck|clear|reset|deal|draw|discard)", re.I)
_COUNT = re.compile(r"^n$|size|count|num|len", re.I)


@dataclass(frozen=True)
class HandForm:
    """One way to make a hand."""

    whole: Function
    """The binding's `hand(cards)` or `hand(deck)`."""
    apart: tuple[Function, ...] = ()
    """The same as `hand()` and `add`, where it can be."""
    rigging: tuple[Function, Function] | None = None
    """What makes a deck and rigs it, for a hand that deals itself."""

    @property
    def type(self) -> str:
        """That of the hand."""
        return self.whole.returns

    def steps(self, card: Function, size: int) -> tuple[Step, ...]:
        """Those of a trial whose rows are hands."""
        cards = [step for at in range(size) for step in (f"${2 * at}", f"${2 * at + 1}", card)]
        if self.rigging:
            return self.rigging[0], "@0", *cards, f"[{size}", self.rigging[1], "x0", self.whole
        return *cards, f"[{size}", self.whole


class Hands:
    """The candidates for one solution."""

    def __init__(self, probe: Probe, declared: Declarations, size: int) -> None:
        self._probe, self._declared, self._size = probe, declared, size
        self._dialect = probe.dialect

    def forms(self, card: str, decks: Sequence[DeckForm]) -> list[HandForm]:
        """For one type of card. A class comes before a plain list."""
        dialect, given = self._dialect, self._dialect.list_of(card)
        decks = [each for each in decks if each.deal.returns == card]
        others = [each for each in self._declared.classes if each != card]
        kinds = [each for each in others if not re.search("(deck|card|game)$", each, re.I)]
        kinds.sort(key=lambda each: "hand" not in last_word(each).lower())
        found = [form for kind in kinds[:4] for form in self._of_class(kind, card, decks[:1])]
        found.append(HandForm(Function("hand", ((given, "cards"),), Code("cards"), given)))
        wanted = (p.type for each in self._declared.routines for p in each.parameters)
        for kind in dict.fromkeys(wanted):
            if kind != given and element_of(kind) == card:
                code = Code(f"{{{dialect.spread('cards', self._size)}}}")
                made = Function("hand", ((given, "cards"),), code, self._sized(kind))
                found.insert(-1, HandForm(made))
        return found

    def prepared(self, form: HandForm) -> Iterator[HandForm]:
        """The same, with one more call such as `sort()` before any question."""
        code = form.whole.code
        if code.value != "hand":
            code = code.giving(
                "hand", Code("", (self._dialect.let(form.type, "hand", code.value),))
            )
        for call, routine in self._calls(form.type, ""):
            if _PREPARES.search(routine.word) and routine.kind != "field" and not call.steps:
                steps = [call.value]
                if routine.kind == "function" and routine.returns in ("", form.type):
                    steps.append(f"hand = {call.value}")
                for step in steps:
                    whole = replace(form.whole, code=code.giving("hand", Code("", (step,))))
                    yield replace(form, whole=whole, apart=())

    def questions(self, kind: str, card: str) -> list[Function]:
        """All that may tell something of a hand's category."""
        found = []
        for code, routine in self._calls(kind, card):
            if _NEVER_ASKED.match(routine.word):
                continue
            for part, gives in self._parts(routine.returns):
                asked = code.giving(part.format(code.value))
                if members := self.members(gives):
                    names = {name: last_word(name) for name in members}
                    asked = self._dialect.named(asked, names)
                returns = self._dialect.text if members else "auto"
                found.append(
                    Function("ask", ((kind, "hand"),), asked, returns, routine.word, gives)
                )
        return list(dict.fromkeys(found))

    def members(self, kind: str) -> list[str]:
        """Those of a C++ enum, as a binding writes them."""
        enums = [each for each in self._declared.constants if kind == each.type and kind]
        if not enums or self._dialect.fits(kind, "int") or kind.startswith(("std::", "char")):
            return []
        members = [str(each) for each in enums[0].members]
        counts = re.compile(r"^(NUM|N)_|COUNT$|^k?(Num|Count)")
        return [f"{enums[0].holder}{each}" for each in members if not counts.search(each)]

    def _sized(self, kind: str) -> str:
        return kind.replace("#", str(self._size))

    def _parts(self, kind: str) -> list[tuple[str, str]]:
        """The ways to take apart a result of this type, and the type of each part."""
        if match := re.fullmatch(r"std::(pair|tuple)<([^,]*),([^,]*).*>", kind):
            forms = ("{}.first", "{}.second") if match[1] == "pair" else ("std::get<0>({})",)
            return list(zip(forms, match.groups()[1:], strict=False))
        if element_of(kind) == "int":
            return [("{}.at(0)", "int")]
        if kind in self._declared.classes:
            members = self._declared.of("field", "method", owner=kind)
            return [(m.call(on="{}"), m.returns) for m in members if m.taking(0) is not None]
        return [] if element_of(kind) else [("{}", kind)]

    def _of_class(self, kind: str, card: str, decks: Sequence[DeckForm]) -> Iterator[HandForm]:
        declared, dialect, size = self._declared, self._dialect, self._size
        given = dialect.list_of(card)

        def whole(code: Code) -> Function:
            return Function("hand", ((given, "cards"),), code, kind)

        start = next(self._empty(kind), None)
        opening = (dialect.let(kind, "hand", start),) if start else ()
        methods = [m for m in declared.of("method", owner=kind) if not _NEVER_ADDS.match(m.word)]
        methods = sorted(methods, key=lambda each: not _ADDS.search(each.word))[:12]
        changes = [*methods, *(f for f in declared.of("function") if _ADDS.match(f.word))]
        for each in changes if start else ():
            for add in self._changing(each, kind, "card", card):
                loop = dialect.for_each(card, add.value, size)
                parameters = ((kind, "hand"), (card, "card"))
                apart = (
                    Function("hand", (), Code(start or ""), kind),
                    Function("add", parameters, Code("", (add.value,)), "void"),
                )
                form = HandForm(whole(Code("hand", (*opening, loop))), apart)
                yield replace(form, apart=()) if "place" in add.value else form
        makers = [*declared.of("new", owner=kind), *declared.of("function", owner=kind)]
        makers += [each for each in declared.of("function", owner="") if each.returns == kind]
        makers = [each for each in makers if each.returns in ("", kind)]
        for each in makers:
            for code in self._arguments(each, "cards", given):
                if not each.braces:
                    yield HandForm(whole(code.giving(each.call(code.value))))
            if each.braces and [p.type for p in each.parameters][:1] in ([f"{card}*"], [given]):
                counts = [str(size) for p in each.parameters[1:2] if _COUNT.search(p.name)]
                items = f"{{{dialect.spread('cards', size)}}}"
                yield HandForm(whole(Code(each.call(items, *counts))))
        for each in changes if start else ():
            for code in self._changing(each, kind, "cards", given):
                yield HandForm(whole(Code("hand", (*opening, *code.steps, code.value))))
        for each in declared.of("field", owner=kind) if start else ():
            if "card" in each.word.lower() and dialect.fits(element_of(each.returns), card):
                items = f"{{{dialect.spread('cards', size)}}}" if dialect.typed else "cards"
                yield HandForm(whole(Code("hand", (*opening, f"hand.{each.name} = {items}"))))
        for deck in decks if size == 5 else ():
            taken = deck.deck.returns
            codes = [
                c.giving(m.call(c.value)) for m in makers for c in self._arguments(m, "deck", taken)
            ]
            for each in changes if start else ():
                calls = self._changing(each, kind, "deck", taken)
                codes += [Code("hand", (*opening, call.value)) for call in calls]
            rig = self._probe.rigging(taken, deck.deal.word, card)
            for code in codes:
                made = Function("hand", ((taken, "deck"),), code, kind)
                yield HandForm(made, rigging=(deck.deck, rig))

    def _empty(self, kind: str) -> Iterator[str]:
        makers = sorted(self._declared.of("new", owner=kind), key=lambda each: len(each.parameters))
        for each in makers:
            needed = [self._filler(p) for p in each.parameters if not p.optional]
            if all(needed):
                yield each.call(*needed)
            elif not self._dialect.typed and len(needed) == 1 and "card" in each.parameters[0].name:
                yield each.call("[]")

    def _filler(self, parameter: Parameter) -> str:
        """An argument that is not the cards: their number, or a player's name."""
        if _COUNT.search(parameter.name) and self._dialect.fits(parameter.type, "int"):
            return str(self._size)
        named = re.search("name|label|owner|player", parameter.name, re.I)
        if named and self._dialect.fits(parameter.type, self._dialect.text):
            return '"Player"'
        return str(self._size) if parameter.type == "int" and not parameter.name else ""

    def _changing(self, routine: Routine, kind: str, name: str, given: str) -> Iterator[Code]:
        """The calls of a method or function that give `hand` a card, the cards or a deck."""
        subject = []
        if routine.kind == "function":
            first = routine.parameters[0].type if routine.parameters else "?"
            subject = [each.value for each in self._dialect.passed(first, "hand", kind, 0)]
            if not subject:
                return
        rest = replace(routine, parameters=routine.parameters[len(subject) :])
        codes = list(self._arguments(rest, name, given))
        if name == "card" and (taken := rest.taking(2)):
            codes += [
                Code(", ".join(("place", "card")[::step]))
                for step in (1, -1)
                if all(map(self._dialect.fits, [p.type for p in taken[::step]], ("int", given)))
            ]
        for code in codes:
            yield code.giving(routine.call(*subject, code.value, on="" if subject else "hand"))

    def _arguments(self, routine: Routine, name: str, kind: str) -> Iterator[Code]:
        """The ways to give a routine one variable: whole, with a filler, or card by card."""
        dialect, size = self._dialect, self._size
        needed = [p for p in routine.parameters if not p.optional] or routine.parameters[:1]
        for at, parameter in enumerate(needed):
            others = [self._filler(p) or str(size) * (p.type == "int") for p in needed]
            if all(others[:at] + others[at + 1 :]) and len(needed) < 3:
                for code in dialect.passed(self._sized(parameter.type), name, kind, size):
                    yield code.giving(", ".join([*others[:at], code.value, *others[at + 1 :]]))
        taken = routine.taking(size) if kind == "list" or element_of(kind) else None
        if taken and all(dialect.fits(each.type, element_of(kind)) for each in taken):
            yield Code(dialect.spread(name, size))

    def _apart(self, routine: Routine, kind: str, card: str) -> Iterator[Code]:
        """The ways to give a routine the ranks and the suits of a hand of pairs."""
        dialect, size = self._dialect, self._size
        if not (card == "tuple" or card.startswith("std::pair")) or kind != dialect.list_of(card):
            return
        halves = (".first", ".second") if dialect.typed else ("[0]", "[1]")
        columns = [[f"hand[{at}]{half}" for at in range(size)] for half in halves]
        if routine.taking(2 * size):
            yield Code(", ".join(part for pair in zip(*columns, strict=True) for part in pair))
            yield Code(", ".join(part for column in columns for part in column))
        taken = routine.taking(2) or routine.taking(3) or ()
        if taken and not dialect.typed:
            yield Code(", ".join(f"[card{half} for card in hand]" for half in halves))
        elif taken and all(p.type[-1] in "*>" for p in taken[:2]):
            names = ("firsts", "seconds")
            steps = tuple(
                f"{self._sized(p.type).rstrip('*')} {name}{'[]' * ('*' in p.type)} = "
                f"{{{', '.join(column)}}}"
                for p, name, column in zip(taken, names, columns, strict=False)
            )
            yield Code(", ".join([*names, *[str(size)] * (len(taken) - 2)]), steps)

    def _calls(self, kind: str, card: str) -> Iterator[tuple[Code, Routine]]:
        """Each call that is about a hand alone."""
        declared = self._declared
        for each in declared.of("method", "field", owner=kind):
            if each.taking(0) is not None:
                yield Code(each.call(on="hand")), each
            elif each.taking(1) and "kind" in each.word.lower():
                for count in "432":
                    yield Code(each.call(count, on="hand")), replace(each, name="of_a_size")
        judges = [("", each) for each in declared.of("function")]
        for maker in declared.of("new"):
            if maker.owner in (kind, card) or re.search("(deck|card|hand)$", maker.owner, re.I):
                continue
            methods = list(declared.of("method", owner=maker.owner))
            if maker.taking(0) is not None:
                judges += [(maker.call(), each) for each in methods]
            for code in self._arguments(maker, "hand", kind) if kind in declared.classes else ():
                for each in methods:
                    if each.taking(0) is not None and not maker.braces:
                        yield code.giving(each.call(on=maker.call(code.value))), each
        held = [
            (each.call(on="hand"), each.returns or "list")
            for each in declared.of("method", "field", owner=kind)
            if re.fullmatch("(get_?)?cards", each.word, re.I) and each.taking(0) is not None
        ]
        for on, each in judges:
            codes = [*self._arguments(each, "hand", kind), *self._apart(each, kind, card)]
            codes += [code for name, own in held for code in self._arguments(each, name, own)]
            for code in codes:
                yield code.giving(each.call(code.value, on=on)), each
