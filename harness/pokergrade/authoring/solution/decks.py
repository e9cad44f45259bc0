"""Finds how a solution's deck is made, dealt, shuffled and counted."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pokergrade.authoring.solution.cards import Cards, best
from pokergrade.authoring.solution.declarations import Declarations, Routine, last_word
from pokergrade.authoring.solution.dialects import Code, Function, element_of
from pokergrade.authoring.solution.probe import RAISED, Outcome, Probe, Trial

_EACH_DEAL = ((),) * 52
_DECK = re.compile(r"deck|pack|shoe|pile|stock", re.I)
_FILLS = re.compile(r"fill|build|init|create|populate|reset|make|generate|set_?up|new|load", re.I)
_DEALS = re.compile(r"deal|draw|next|take|pop|top|remove|get_?card|give|pick", re.I)
_SHUFFLES = re.compile(r"shuffle|mix|random|scramble", re.I)


class DeckForm(NamedTuple):
    """One way to make a deck and deal from it."""

    deck: Function
    deal: Function

    def dealing(self, reader: Function, *first: Function) -> Trial:
        """Deals every card and reads it, after doing `first` to the deck."""
        before = (self.deck, *(step for each in first for step in ("@0", each, "x0")))
        return Trial(("@0", self.deal, reader), _EACH_DEAL, before)


class Decks:
    """The candidates for one solution, and the choice among them."""

    def __init__(self, probe: Probe, declared: Declarations, cards: Cards) -> None:
        self._probe, self._declared, self._cards = probe, declared, cards
        self._dialect = probe.dialect
        self._card_types = list(dict.fromkeys(form.type for form in cards.forms))
        self._dealt: dict[DeckForm, dict[Function, Outcome]] = {}
        self.forms = [DeckForm(deck, deal) for deck in self._decks() for deal in self._deals(deck)]
        named = [*declared.classes, *(each.word for each in declared.of("function"))]
        self.is_declared = any("deck" in last_word(each).lower() for each in named)

    def explore(self) -> dict[Function, set[str]]:
        """What each reader says of the cards that are dealt. Forms that deal none are dropped."""
        tried = [(form, r) for form in self.forms for r in self._cards.readers(form.deal.returns)]
        outcomes = self._probe.run([form.dealing(reader) for form, reader in tried])
        for (form, reader), outcome in zip(tried, outcomes, strict=True):
            self._dealt.setdefault(form, {})[reader] = outcome
        self.forms = [
            form
            for form, said in self._dealt.items()
            if any(len(set(each)) > 10 for each in said.values()) or not said
        ]
        seen: dict[Function, set[str]] = {}
        for form in self.forms:
            for reader, outcome in self._dealt[form].items():
                seen.setdefault(reader, set()).update(v for v in outcome if v[0] not in "!*")
        return seen

    def chosen(self, kind: str, made: Mapping[Function, Outcome]) -> DeckForm | None:
        """The one whose cards are most like those that the binding makes."""

        def likeness(form: DeckForm) -> int:
            dealt = self._dealt[form]
            shared = (Counter(dealt[reader]) & Counter(each) for reader, each in made.items())
            return sum(n for each in shared for value, n in each.items() if value[0] not in "!*")

        forms = [form for form in self.forms if form.deal.returns == kind]
        return max(forms, key=likeness, default=None)

    def expect(self, form: DeckForm) -> None:
        """Have what `operations` tries built with the rest."""
        self._probe.expect([*self._shuffles(form.deck), *self._counts(form.deck)])

    def operations(self, form: DeckForm) -> list[Function]:
        """Each operation on a deck that the solution has. Only its own shuffle has a `word`."""
        dealt = self._dealt[form]
        reader = max(dealt, key=lambda each: len(set(dealt[each])))
        shuffles, counts = list(self._shuffles(form.deck)), list(self._counts(form.deck))
        trials = [form.dealing(reader), *(form.dealing(reader, each) for each in shuffles)]
        for each in counts:  # It is asked after each deal.
            trials.append(Trial(("@0", form.deal, "x0", "@0", each), _EACH_DEAL, (form.deck,)))
        plain, *outcomes = self._probe.run(trials)
        mixed = {
            each: (bool(_SHUFFLES.search(each.word)), outcome != plain == dealt[reader])
            for each, outcome in zip(shuffles, outcomes, strict=False)
            if outcome.count(RAISED) < 10
            and (_SHUFFLES.search(each.word) or Counter(outcome) == Counter(plain))
        }
        nothing = Function("shuffle", ((form.deck.returns, "deck"),), Code(), "void")
        shuffle = max((n for n in mixed if any(mixed[n])), key=mixed.__getitem__, default=nothing)
        found, told = [form.deck, shuffle, form.deal], outcomes[len(shuffles) :]
        found += (
            best(counts, told, [f"i:{left}" for left in range(51, -1, -1)])
            or [
                each
                for each in counts
                if each.op == "size" and re.fullmatch("size|__len__", each.word)
            ][:1]
        )
        empties = [
            each
            for each, outcome in zip(counts, told, strict=True)
            if each.op == "is_empty"
            and (outcome == ["b:0"] * 51 + ["b:1"] or "empty" in each.word.lower())
        ]
        return found + empties[:1]

    def _decks(self) -> Iterator[Function]:
        declared, dialect = self._declared, self._dialect
        classes = [each for each in declared.classes if each not in self._card_types]
        starts: list[tuple[str, str]] = []
        for kind in [each for each in classes if _DECK.search(last_word(each))] or classes:
            for each in declared.of("new", owner=kind):
                if each.taking(0) is not None:
                    starts.append((kind, each.call()))
                elif (taken := each.taking(1)) and dialect.fits(taken[0].type, "int"):
                    starts.append((kind, each.call("1")))
        for each in declared.of("function"):
            about = _DECK.search(each.name) and each.returns != "void"
            if each.taking(0) is not None and about:
                own = [kind for kind in classes if _DECK.search(kind) and not dialect.typed]
                starts += [(kind, each.call()) for kind in [*own, each.returns or "list"]]
        for kind, value in starts:
            yield Function("deck", (), Code(value), kind)
        for kind in map(dialect.list_of, self._card_types if dialect.typed else ["card"]):
            starts += [(kind, f"{kind}()"), *[(kind, f"{kind}(52)")] * dialect.typed]
        for kind, value in starts:
            for code, routine in self._calls(kind):
                if _FILLS.search(routine.word) and (routine.owner or _DECK.search(routine.word)):
                    steps = (dialect.let(kind, "deck", value), *code.steps, code.value)
                    if "data()" not in code.value or "52" in value:
                        yield Function("deck", (), Code("deck", steps), kind)

    def _calls(self, kind: str, *more: str) -> Iterator[tuple[Code, Routine]]:
        """Each call on a deck alone, or with `more` arguments."""
        for each in self._declared.of("method", "field", owner=kind):
            if each.taking(len(more)) is not None and not each.word.startswith(("__", "operator")):
                yield Code(each.call(*more, on="deck")), each
        for each in self._declared.of("function"):
            if taken := each.taking(1 + len(more)):
                for code in self._dialect.passed(taken[0].type, "deck", kind, 52):
                    if not code.steps:
                        yield Code(each.call(code.value, *more)), each

    def _deals(self, deck: Function) -> Iterator[Function]:
        dialect, kind = self._dialect, deck.returns
        for card in self._card_types:
            found: list[tuple[Code, str]] = []
            for code, each in self._calls(kind):
                if each.kind == "field":
                    continue
                if each.returns in (f"{card}*", f"std::optional<{card}>"):
                    found.append((Code(f"*{code.value}"), each.word))
                elif dialect.fits(each.returns, card) and (each.owner or _DEALS.search(each.word)):
                    found.append((code, each.word))
            for code, each in self._calls(kind, "1"):
                if _DEALS.search(each.word) and dialect.fits(element_of(each.returns), card):
                    found += [(Code(f"{code.value}[0]"), "")] + [(code, "")] * (not dialect.typed)
            for code, each in self._calls(kind, "card") if dialect.typed else ():
                if _DEALS.search(each.word) and each.parameters[-1].type == card:
                    found.append((Code("card", (f"{card} card", code.value)), ""))
            found.sort(key=lambda pair: not _DEALS.search(pair[1] or pair[0].value))
            if kind == "list":
                found.append((Code("deck.pop()"), ""))
            elif kind == dialect.list_of(card):
                found.append((Code("card", (f"{card} card = deck.back()", "deck.pop_back()")), ""))
            for code, word in found[:6]:
                yield Function("deal", ((kind, "deck"),), code, card, word)

    def _shuffles(self, deck: Function) -> Iterator[Function]:
        kind, typed = deck.returns, self._dialect.typed
        calls = [pair for pair in self._calls(kind) if pair[1].kind != "field"]
        for code, each in self._calls(kind, "more"):
            if _SHUFFLES.search(each.word) and each.taking(len(each.parameters) - 1) is None:
                calls.append((self._with_chance(code, each), each))
        for code, each in calls:
            if _SHUFFLES.search(each.word) or (each.owner and not _FILLS.search(each.word)):
                codes = [Code("", (*code.steps, code.value))]
                if each.kind == "function" and each.returns in ("", kind):
                    codes.append(Code("", (f"deck{'[:]' * (not typed)} = {code.value}",)))
                for one in codes:
                    yield Function("shuffle", ((kind, "deck"),), one, "void", each.word)

    def _with_chance(self, code: Code, routine: Routine) -> Code:
        """A shuffle that asks for the deck's size, a seed or a generator."""
        name, kind, _ = routine.parameters[-1]
        if re.search("mt19937|engine", kind):
            step = f"static std::{kind} generator(std::random_device{{}}())"
            return Code(code.value.replace("more", "generator"), (step,))
        if self._dialect.typed:
            return Code(code.value.replace("more", "std::rand()" if "seed" in name else "52"))
        value = "random.random()" if "seed" in name else "random"
        return Code(code.value.replace("more", value), ("import random",))

    def _counts(self, deck: Function) -> Iterator[Function]:
        dialect, taking = self._dialect, ((deck.returns, "deck"),)
        if "__len__" in {each.word for each in self._declared.of("method", owner=deck.returns)}:
            yield Function("size", taking, Code("len(deck)"), "int", "__len__")
        for code, each in self._calls(deck.returns):
            if _SHUFFLES.search(each.word) or _FILLS.match(each.word):
                continue
            if (dialect.fits(each.returns, "int") and each.kind != "field") or not dialect.typed:
                yield Function("size", taking, code, "int", each.word)
            if dialect.fits(each.returns, "bool"):
                for value in (code.value, f"{'!' if dialect.typed else 'not '}{code.value}"):
                    if value == code.value or re.match("has|any|can|more", each.word):
                        yield Function("is_empty", taking, Code(value), "bool", each.word)
