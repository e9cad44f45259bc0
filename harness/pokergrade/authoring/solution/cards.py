"""Finds how a solution's cards are made, read, printed and compared."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product

from pokergrade.authoring.solution.declarations import Declarations, Routine, last_word
from pokergrade.authoring.solution.dialects import Code, Dialect, Function, element_of
from pokergrade.authoring.solution.probe import RAISED, Outcome, Probe, Trial
from pokergrade.authoring.solution.scales import (
    ACE_IS_0,
    ACE_IS_12,
    SUITS_FROM_0,
    Part,
    Scale,
)
from pokergrade.checks.wording import place_of
from pokergrade.poker.cards import FULL_DECK, SUIT_NAMES, rank_of, suit_of

EVERY_CARD = tuple((rank_of(card), suit_of(card)) for card in FULL_DECK)
_EACH_RANK = tuple((rank + 1, rank % 4) for rank in range(13))
_NUMBERS = (("int", "rank"), ("int", "suit"))
_NO_CARD = re.compile(r"deck|hand|player|game|eval|judge|result|table|pile|pack|dealer", re.I)
_READS = re.compile(
    r"rank|suit|val|face|str(?!aight)|name|text|format|show|print|label|desc|disp|card|<<", re.I
)
_SHOWS = ("__str__", "__repr__", "tostring", "to_string", "<<", "str", "print", "show", "disp", "")
_LAYOUTS = ("13 * {suit} + {rank}", "4 * {rank} + {suit}")
_PAIR = "std::pair<int,int>"


@dataclass(frozen=True)
class CardForm:
    """One way to make a card."""

    type: str
    label: str
    """Such as `Card(suit, rank)`."""
    ranks: Scale
    suits: Scale
    write: Callable[[Scale, Scale], Code]
    evidence: float = 0
    """From 0 to 2.5: how like the deck's own its cards are, and how well they print."""

    @property
    def function(self) -> Function:
        """The binding's `card`."""
        return _making(self.write, self.ranks, self.suits, self.type)

    @property
    def steps(self) -> tuple[str, str, Function]:
        """Those of a trial whose rows are cards."""
        return "$0", "$1", self.function


@lru_cache(maxsize=4096)
def _making(write: Callable[..., Code], ranks: Scale, suits: Scale, kind: str) -> Function:
    return Function("card", _NUMBERS, write(ranks, suits), kind)


class Cards:
    """The candidates for one solution, and the choice among them."""

    def __init__(self, probe: Probe, declared: Declarations, scales: Sequence[Scale]) -> None:
        self._probe, self._declared, self._scales = probe, declared, scales
        self._dialect: Dialect = probe.dialect
        self.readers = cache(self._readers)
        self.forms = [form for kind in self._classes() for form in self._forms_of_class(kind)]
        self.forms += self._plain_forms()

    def is_class(self, kind: str) -> bool:
        """False for a number, a string or a tuple."""
        return kind in self._declared.classes

    def ranked(self, dealt: Mapping[Function, set[str]]) -> list[CardForm]:
        """The likeliest first, given what each reader says of the cards that a deck deals."""
        tried = [(form, reader) for form in self.forms for reader in self.readers(form.type)]
        outcomes = iter(self._probe.run([Trial((*f.steps, read), _EACH_RANK) for f, read in tried]))
        weighed = []
        for form in self.forms:
            said = {reader: next(outcomes) for reader in self.readers(form.type)}
            alike = [sum(v in dealt.get(r, ()) for v in each) / 13 for r, each in said.items()]
            worked = [1 - each.count(RAISED) / 13 for each in said.values()]
            named = [_naming(tuple(each)) for reader, each in said.items() if reader.word]
            evidence = 2 * _mean(alike) + 0.4 * max(named, default=0) + 0.1 * _mean(worked)
            if any(worked) or not said:
                weighed.append(replace(form, evidence=round(evidence, 6)))
        # Hands tell little of the suits, so few ways to write them are worth trying further.
        seen: Counter[object] = Counter()
        kept = []
        for form in sorted(weighed, key=lambda form: -form.evidence):
            seen[key := (form.write, form.ranks)] += 1
            if seen[key] == 1 or form.suits == SUITS_FROM_0:
                kept.append(form)
        return kept

    def read(self, form: CardForm) -> tuple[CardForm, dict[Function, Outcome]]:
        """What each reader says of the 52 cards. Numbered suits are ordered as they print."""
        readers = self.readers(form.type)
        outcomes = self._probe.run([Trial((*form.steps, each), EVERY_CARD) for each in readers])
        orders = [_suits_named(each) for each in outcomes] if form.suits.formula else []
        if (order := next(filter(None, orders), None)) and order != sorted(order):
            places = [order.index(suit) for suit in range(4)]
            form = replace(form, suits=form.suits.reordered(places))
            outcomes = [[n for at in places for n in o[13 * at : 13 * at + 13]] for o in outcomes]
        return form, dict(zip(readers, outcomes, strict=True))

    def operations(self, form: CardForm, said: Mapping[Function, Outcome]) -> list[Function]:
        """Each operation on a card that the solution has."""
        decoders = {part: list(self._decoders(form, said, part)) for part in ("rank", "suit")}
        equals, defaults = list(self._equals(form.type)), list(self._defaults(form.type))
        self._probe.expect([*decoders["rank"], *decoders["suit"], *equals, *defaults])
        found = [form.function]
        made = self._probe.run([Trial((each,)) for each in defaults])
        found += [each for each, one in zip(defaults, made, strict=True) if one != [RAISED]][:1]
        for at, listed in enumerate(decoders.values()):
            trials = [Trial((*form.steps, each), EVERY_CARD) for each in listed]
            found += best(listed, self._probe.run(trials), [f"i:{row[at]}" for row in EVERY_CARD])
        found += self._text(said)
        rows = tuple((*card, *other) for card in _EACH_RANK for other in _others(*card))
        trials = [Trial((*form.steps, "$2", "$3", form.function, each), rows) for each in equals]
        outcomes = self._probe.run(trials)
        ordered = {"__lt__", "operator<"} & {each.word for each in self._declared.routines}
        if not (ordered and outcomes[:1] == [["b:1", "b:1", "b:0"] * 13]):
            named = [o if "b:1" in o else [] for o in outcomes]
            found += best(equals, named, ["b:1", "b:0", "b:0"] * 13, 0.3)
        return found

    def _classes(self) -> list[str]:
        likely = [each for each in self._declared.classes if not _NO_CARD.search(last_word(each))]
        return [each for each in likely if "card" in last_word(each).lower()][:3] or likely[:3]

    def _forms_of_class(self, kind: str) -> Iterator[CardForm]:
        declared, dialect = self._declared, self._dialect
        makers = list(declared.of("new", owner=kind))
        empty = next((each for each in makers if each.taking(0) is not None), None)
        makers += [
            each
            for each in declared.of("function")
            if each.returns == kind or (not dialect.typed and each.owner == kind)
        ]
        for maker in makers:
            yield from self._forms(kind, maker, lambda *given, m=maker: Code(m.call(*given)))
        if empty and not any(each.taking(2) or each.taking(1) for each in makers):
            start = dialect.let(kind, "card", empty.call())
            for each in declared.of("method", owner=kind):
                if len(each.parameters) == 2 or re.match("set_?card|init", each.word, re.I):
                    yield from self._forms(
                        kind,
                        each,
                        lambda *given, m=each: Code("card", (start, m.call(*given, on="card"))),
                    )
            setters = [each for each in declared.of("method", owner=kind) if each.taking(1)]
            setters = [each for each in setters if each.word.lower().startswith("set")]
            if len(setters) == 2:
                both = replace(empty, parameters=tuple(each.parameters[0] for each in setters))

                def write(*given: str) -> Code:
                    calls = (s.call(one, on="card") for s, one in zip(setters, given, strict=True))
                    return Code("card", (start, *calls))

                yield from (f for f in self._forms(kind, both, write) if "," in f.label)

    def _forms(self, kind: str, maker: Routine, call: Callable[..., Code]) -> Iterator[CardForm]:
        name = maker.name.removeprefix("student.").removeprefix("::")
        if taken := maker.taking(2):
            suit_first = "suit" in taken[0].name.lower() or "rank" in taken[1].name.lower()
            for step in (-1, 1) if suit_first else (1, -1):
                rank, suit = (each.type for each in taken[::step])
                label = f"{name}({', '.join(('rank', 'suit')[::step])})"
                yield from self._from_two(kind, label, (rank, suit), step, call)
        if taken := maker.taking(1):
            yield from self._from_one(kind, name + "({})", taken[0].type, call)

    def _from_two(
        self, kind: str, label: str, types: tuple[str, str], step: int, call: Callable[..., Code]
    ) -> Iterator[CardForm]:
        def write(ranks: Scale, suits: Scale) -> Code:
            parts = list(map(self._dialect.encoded, (ranks, suits), types))
            made = call(*(each.value for each in parts[::step]))
            return Code().giving(made.value, *parts, made)

        for ranks, suits in product(
            self._fitting("rank", types[0]), self._fitting("suit", types[1])
        ):
            yield CardForm(kind, label, ranks, suits, write)

    def _from_one(
        self, kind: str, label: str, wanted: str, call: Callable[..., Code]
    ) -> Iterator[CardForm]:
        dialect = self._dialect

        def writer(layout: str) -> Callable[[Scale, Scale], Code]:
            def write(ranks: Scale, suits: Scale) -> Code:
                rank, suit = dialect.encoded(ranks), dialect.encoded(suits)
                own = f"({rank.value})" if "* {rank}" in layout else rank.value
                made = call(layout.format(rank=own, suit=suit.value).replace("- 1 + 1", "").strip())
                return Code().giving(made.value, rank, suit, made)

            return write

        if dialect.fits(wanted, "int"):
            for write in map(writer, (*_LAYOUTS, f"{_LAYOUTS[0]} + 1")):
                for ranks in (ACE_IS_0, ACE_IS_12):
                    yield CardForm(kind, label.format("number"), ranks, SUITS_FROM_0, write)
        if dialect.fits(wanted, dialect.text):
            spelt = [s for s in self._scales if s.type == "text" and all(map(_is_text, s.values))]
            for write in map(
                writer, ("{rank} + {suit}", "{suit} + {rank}", '{rank} + " of " + {suit}')
            ):
                for ranks, suits in product(spelt, spelt):
                    if (ranks.part, suits.part) == ("rank", "suit"):
                        yield CardForm(kind, label.format("text"), ranks, suits, write)

    def _plain_forms(self) -> Iterator[CardForm]:
        """In C++, those types of which some routine takes several."""
        dialect = self._dialect
        lists = [[each.type for each in r.parameters] for r in self._declared.routines]
        held = {element_of(t) or t.rstrip("*[]") for ts in lists for t in ts if t[-1:] in "*]>"}
        held |= {types[0] for types in lists if len(types) > 2 and len(set(types[:3])) == 1}
        if dialect.typed and self.forms and any(form.type in held for form in self.forms):
            held = {"int"} if ["int"] * 3 in lists else set()
        for kind in ("int", dialect.text):
            if kind in held or not dialect.typed:
                made = self._from_one(kind, "{}", kind, Code)
                yield from (form for form in made if (form.label == "number") == (kind == "int"))
        pairs = {each for each in held if each.startswith("std::pair<") and each.count(",") == 1}
        if not dialect.typed:
            pairs = {"tuple"}
        elif any(sum(t in ("int*", "std::vector<int>") for t in ts) == 2 for ts in lists):
            pairs.add(_PAIR)
        for kind, step in product(
            sorted(pairs | ({_PAIR} if ["int"] * 6 in lists else set())), (1, -1)
        ):
            types = kind.removeprefix("std::pair<")[:-1].split(",") if dialect.typed else ["", ""]
            label, shape = (
                f"({', '.join(('rank', 'suit')[::step])})",
                "{{{}, {}}}" if dialect.typed else "({}, {})",
            )
            rank, suit = types[::step]
            yield from self._from_two(
                kind, label, (rank, suit), step, lambda *two, s=shape: Code(s.format(*two))
            )

    def _fitting(self, part: Part, wanted: str) -> list[Scale]:
        return [s for s in self._scales if s.part == part and self._dialect.takes(wanted, s)]

    def _readers(self, kind: str) -> list[Function]:
        """All that may tell a card's rank, suit or text. Those of the solution have a `word`."""
        dialect, found = self._dialect, []
        stream = ("std::ostringstream out",)
        for each in self._declared.of("method", "field", owner=kind):
            if each.word in ("__str__", "__repr__"):
                found.append((Code("str(card)"), each))
            elif dialect.typed and [p.type for p in each.parameters] == ["ostream"]:
                found.append((Code("out.str()", (*stream, each.call("out", on="card"))), each))
            elif each.taking(0) is not None and not re.match("__|operator|flip|turn", each.word):
                found.append((Code(each.call(on="card")), each))
        for each in self._declared.of("function"):
            types = [p.type for p in each.parameters]
            if not _READS.search(each.word) or re.search("hand|cards|deck", each.word, re.I):
                continue
            if sorted(types) == sorted(["ostream", kind]):
                call = each.call(*("out" if t == "ostream" else "card" for t in types))
                step = "out << card" if "<<" in each.word else call
                found.append((Code("out.str()", (*stream, step)), each))
            elif (taken := each.taking(1)) and dialect.fits(taken[0].type, kind):
                found.append((Code(each.call("card")), each))
        taking = ((kind, "card"),)
        own = [Function("read", taking, code, word=r.word, gives=r.returns) for code, r in found]
        parts = {
            "int": ["card", *(f"card {by} {n}" for n in (13, 4) for by in ("%", dialect.divide))],
            "str": ["card", "card[:-1]", "card[-1]", "card[1:]", "card[0]"],
            "std::string": ["card", "card.substr(0, card.size() - 1)", "card.back()"],
            "tuple": ["card[0]", "card[1]"],
        }.get(kind, ["card.first", "card.second"] * kind.startswith("std::pair"))
        return list(dict.fromkeys([*own, *(Function("read", taking, Code(v)) for v in parts)]))

    def _decoders(
        self, form: CardForm, said: Mapping[Function, Outcome], part: str
    ) -> Iterator[Function]:
        at, own = (0, form.ranks) if part == "rank" else (1, form.suits)
        for reader in sorted(said, key=lambda each: (part not in each.word.lower(), not each.word)):
            values = said[reader]
            pairs = {(row[at], value) for row, value in zip(EVERY_CARD, values, strict=True)}
            if len(pairs) > 1.5 * len(own.values) or len(set(values)) < len(own.values) - 2:
                continue
            numeric, gives = values[-1].startswith("i:"), reader.gives
            if not gives and not numeric:
                gives = "char" if "back" in reader.code.value else self._dialect.text
            for scale in dict.fromkeys([own, *self._scales]):
                if scale.part == part and (not gives or self._dialect.takes(gives, scale)):
                    code = self._dialect.decoded(scale, reader.code.value, gives)
                    yield Function(part, reader.parameters, code, "int", reader.word)

    def _text(self, said: Mapping[Function, Outcome]) -> list[Function]:
        def preference(reader: Function) -> int:
            return next(at for at, word in enumerate(_SHOWS) if word in reader.word.lower())

        texts = [r for r in said if r.word and len({v for v in said[r] if v[:2] == "s:"}) > 13]
        for reader in sorted(texts, key=preference):
            prints = reader.gives == "void" and not reader.code.steps
            return [replace(reader, op="text", returns="void" if prints else self._dialect.text)]
        return []

    def _equals(self, kind: str) -> Iterator[Function]:
        def comparing(value: str) -> Function:
            return Function("equal", ((kind, "card"), (kind, "other")), Code(value), "bool")

        routines = [*self._declared.of("method", owner=kind), *self._declared.of("function")]
        if self.is_class(kind) and {"__eq__", "operator=="} & {each.word for each in routines}:
            yield comparing("card == other")
        for each in routines:
            if re.search(r"equal|same(_?(card|as))?$|matches", each.word, re.I):
                if each.kind == "method" and each.taking(1):
                    yield comparing(each.call("other", on="card"))
                elif each.kind == "function" and each.taking(2):
                    yield comparing(each.call("card", "other"))

    def _defaults(self, kind: str) -> Iterator[Function]:
        for each in self._declared.of("new", owner=kind):
            if each.taking(0) is not None and not each.braces:
                yield Function("default_card", (), Code(each.call()), kind)


def best(
    candidates: Sequence[Function],
    outcomes: Sequence[Outcome],
    right: Outcome,
    least: float = 0.6,
) -> list[Function]:
    """The first of those that agree most, unless even they agree too little."""
    shares = [sum(map(str.__eq__, each, right)) / len(right) for each in outcomes]
    return [candidates[shares.index(max(shares))]] if max(shares, default=0) >= least else []


def _others(rank: int, suit: int) -> list[tuple[int, int]]:
    return [(rank, suit), (rank, (suit + 1) % 4), (rank % 13 + 1, suit)]


def _is_text(value: int | str) -> bool:
    return isinstance(value, str)


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / max(len(listed), 1)


@lru_cache(maxsize=4096)
def _naming(texts: tuple[str, ...]) -> float:
    """The share of the thirteen ranks that are printed under their own names."""
    if not texts[-1].startswith("s:"):
        return 0
    named = (
        any(place_of(rank + 13 * suit, f"{text[2:]} of clubs") is not None for suit in range(4))
        for rank, text in enumerate(texts)
    )
    return sum(named) / 13


def _suits_named(texts: Outcome) -> list[int] | None:
    """The suit that is printed for each of ours, if all four are."""
    order = [
        suit
        for text in texts[6::13]
        for suit, name in enumerate(SUIT_NAMES)
        if name[:-1] in text.lower() or place_of(6 + 13 * suit, text[2:]) is not None
    ]
    return order if sorted(order) == [0, 1, 2, 3] else None
