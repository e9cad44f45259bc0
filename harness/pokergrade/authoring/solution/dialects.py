"""Writes the functions of a binding in Python or in C++."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pokergrade.authoring.solution.scales import Scale
from pokergrade.poker.five_card import QUESTIONS

_WHOLE = re.compile(r"((un)?signed|short|long|int| )+|u?int\d+_t|size_t|unsigned char")
_CONTAINER = re.compile(r"std::(?:vector|array|list|deque|multiset|set)<(.*?)(?:,[^,<>]*)?>")
_WIDTH = 100


class Code(NamedTuple):
    """An expression, with the statements before it and the tables above its function."""

    value: str = ""
    steps: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()

    def giving(self, value: str, *more: "Code") -> "Code":
        """Another expression, which uses this one and any `more`."""
        steps = tuple(step for each in (self, *more) for step in each.steps)
        return Code(value, steps, tuple(table for each in (self, *more) for table in each.tables))


@dataclass(frozen=True)
class Function:
    """One function of a binding. Only C++ writes the types."""

    op: str
    parameters: tuple[tuple[str, str], ...]
    """The type and the name of each."""
    code: Code
    returns: str = "auto"
    word: str = field(default="", compare=False)
    """The solution's name for what it calls."""
    gives: str = field(default="", compare=False)
    """The declared type of its expression, where that is known."""


def _camel(op: str) -> str:
    return "is" + op.title().replace("_", "")


def _wrapped(line: str, indent: str) -> str:
    """A long table is broken after a comma."""
    held = re.sub(r"(?<!,) ", "\0", line)
    lines = textwrap.wrap(
        held, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}    ",
        break_long_words=False, break_on_hyphens=False,
    )  # fmt: skip
    return "\n".join(lines).replace("\0", " ")


def literal(value: int | str) -> str:
    """A number or a string, as both languages write it."""
    return json.dumps(value, ensure_ascii=False)


class Python:
    """Any value may fit any parameter, so only trying tells."""

    typed = False
    comment, divide, text = "#", "//", "str"
    _USUAL: Mapping[str, str] = {
        "card": r"student\.Card\(rank, getattr\(student(\.Card|\.Card\.Suit|\.Suit|), SUITS.*",
        "default_card": r"student\.Card\(\)",
        "rank": r"card\.(rank|getRank|get_rank)(\(\))?",
        "suit": r"value = card\.(suit|getSuit|get_suit)(\(\))? \[getattr\(student\.Card\b.*",
        "text": r"str\(card\)|card\.(toString|to_string)\(\)",
        "equal": "card == other",
        "deck": r"student\.Deck\(\)",
        "shuffle": r"deck\.shuffle\(\)",
        "deal": r"deck\.(deal_card|dealCard)\(\)",
        "size": r"len\(deck\)|deck\.size(\(\))?",
        "is_empty": r"deck\.(is_empty|isEmpty)\(\)",
        "hand": r"student\.PokerHand\(\)",
        "add": r"hand\.(add_card|addCard)\(card\)",
        "classify": r"student\.classify\(card1, card2, card3\)",
        **{each.id: rf"hand\.(is_{each.id}|{_camel(each.id)})\(\)" for each in QUESTIONS},
    }

    def is_usual(self, function: Function) -> bool:
        """Whether the default binding does the same."""
        code = function.code
        written = " ".join(filter(None, (*code.steps, code.value)))
        ours = "SUITS" not in written.upper() or re.search(
            r"CLUBS\W.*DIAMONDS\W.*HEARTS\W.*SPADES\W", " ".join((*code.tables, written))
        )
        return bool(ours and re.fullmatch(self._USUAL.get(function.op, "(?!)"), written))

    def fits(self, wanted: str, given: str) -> bool:
        """Whether a value of one type may be passed as another."""
        return True

    def takes(self, wanted: str, scale: Scale) -> bool:
        """Whether the values of a scale may be of this type."""
        return True

    def list_of(self, kind: str) -> str:
        """The type in which a binding is given several cards."""
        return "list"

    def passed(self, wanted: str, name: str, kind: str, size: int) -> Iterator[Code]:
        """The ways to pass a variable of type `kind` as a parameter of type `wanted`."""
        yield Code(name)

    def spread(self, name: str, size: int) -> str:
        """Each card of a list, as an argument of its own."""
        return ", ".join(f"{name}[{at}]" for at in range(size))

    def let(self, kind: str, name: str, value: str) -> str:
        """The statement that makes a variable."""
        return f"{name} = {value}"

    def for_each(self, kind: str, statement: str, size: int) -> str:
        """A loop over `cards`, for a statement about `card` and perhaps its `place`."""
        over = "place, card in enumerate(cards)" if "place" in statement else "card in cards"
        return f"for {over}:\n    {statement}"

    def encoded(self, scale: Scale, kind: str = "") -> Code:
        """The course's value for our `rank` or `suit`."""
        if scale.formula:
            return Code(self._formula(scale.formula[0]))
        item = f"{scale.part.upper()}S[{'rank - 1' if scale.part == 'rank' else 'suit'}]"
        value = f"getattr({scale.holder}, {item})" if scale.holder else item
        return Code(value, (), self._table(scale))

    def decoded(self, scale: Scale, read: str, kind: str = "") -> Code:
        """Our number for the course's rank or suit."""
        step = (self.let("int", "value", read),)
        if scale.formula:
            back = self._formula(scale.formula[1])
            once = back.count("value") == 1
            return Code(back.replace("value", read)) if once else Code(back, step)
        table = f"{scale.part.upper()}S"
        table = f"[getattr({scale.holder}, name) for name in {table}]" if scale.holder else table
        return Code(
            f"{table}.index(value){' + 1' * (scale.part == 'rank')}", step, self._table(scale)
        )

    def named(self, code: Code, names: Mapping[str, str]) -> Code:
        """The name for each value that an expression may have."""
        table = ", ".join(f"{key}: {literal(name)}" for key, name in names.items())
        return code.giving(f'NAMES.get({code.value}, "?")', Code(tables=(f"NAMES = {{{table}}}",)))

    def stub(self, op: str, parameters: Sequence[str], advice: str) -> str:
        """A function that the instructor has to write."""
        head = f"def {op}({', '.join(parameters)}):"
        return f"{head}\n    # TODO(unsolved): {advice}\n    raise NotImplementedError"

    def source(self, function: Function) -> str:
        """The function, without its tables."""
        code, names = function.code, ", ".join(name for _, name in function.parameters)
        last = [f"{'return ' * (function.returns != 'void')}{code.value}"] if code.value else []
        lines = "\n".join([*code.steps, *last]).splitlines() or ["pass"]
        return "\n".join([f"def {function.op}({names}):", *(f"    {line}" for line in lines)])

    def binding(self, opening: str, functions: Sequence[Function], stubs: Sequence[str]) -> str:
        """The whole file. Two tables of one name are told apart by a number."""
        tables: dict[str, str] = {}
        parts = []
        for function in functions:
            source = self.source(function)
            for name, _, value in (table.partition(" = ") for table in function.code.tables):
                own = name if tables.setdefault(name, value) == value else f"{name}_READ"
                tables[own], source = value, re.sub(rf"\b{name}\b", own, source)
            parts.append(source)
        imports = "import student" * any("student" in each for each in (*parts, *stubs))
        listed = "\n".join(_wrapped(f"{name} = {value}", "") for name, value in tables.items())
        head = "\n\n".join(filter(None, (opening, imports, listed)))
        return "\n\n\n".join([head, *parts, *stubs]) + "\n"

    def _formula(self, formula: str) -> str:
        return re.sub(r"(.*) \? (.*) : (.*)", r"\2 if \1 else \3", formula)

    def _table(self, scale: Scale) -> tuple[str]:
        return (f"{scale.part.upper()}S = [{', '.join(map(literal, scale.values))}]",)


class Cpp(Python):
    """Declared types rule most candidates out, and the compiler the rest."""

    typed = True
    comment, divide, text = "//", "/", "std::string"
    _USUAL: Mapping[str, str] = {
        "card": r"const \S+ suits.* (\w+::)?Card\(rank, suits\[suit\]\)",
        "default_card": r"(\w+::)?Card\(\)",
        "rank": r"card\.getRank\(\)",
        "suit": r"(?s)const \S+ suits.*card\.getSuit\(\).*",
        "text": r"card\.toString\(\)",
        "equal": "card == other",
        "deck": r"(\w+::)?Deck\(\)",
        "shuffle": r"deck\.shuffle\(\)",
        "deal": r"deck\.dealCard\(\)",
        "size": r"deck\.size\(\)",
        "is_empty": r"deck\.isEmpty\(\)",
        "hand": r"(\w+::)?PokerHand\(\)",
        "add": r"hand\.addCard\(card\)",
        **{each.id: rf"hand\.{_camel(each.id)}\(\)" for each in QUESTIONS},
    }

    def is_usual(self, function: Function) -> bool:
        types = [function.returns, *(kind for kind, _ in function.parameters)]
        ours = r"(\w+::)?(Card|Deck|PokerHand)|int|bool|void|std::string"
        return all(re.fullmatch(ours, each) for each in types) and super().is_usual(function)

    def fits(self, wanted: str, given: str) -> bool:
        texts = ("std::string", "std::string_view", "char*")
        whole = bool(_WHOLE.fullmatch(wanted) and _WHOLE.fullmatch(given))
        return wanted == given or whole or (wanted in texts and given in texts)

    def takes(self, wanted: str, scale: Scale) -> bool:
        if scale.type == "text":
            letters = all(len(str(each).encode()) == 1 for each in scale.values)
            return self.fits(wanted, self.text) or (wanted == "char" and letters)
        plain_enum = scale.holder is not None and not scale.is_enum and self.fits(wanted, "int")
        return self.fits(wanted, scale.type) or plain_enum

    def list_of(self, kind: str) -> str:
        return f"std::vector<{kind}>"

    def passed(self, wanted: str, name: str, kind: str, size: int) -> Iterator[Code]:
        item, items = element_of(kind), self.spread(name, size)
        if self.fits(wanted, kind):
            yield Code(name)
        elif wanted == f"{kind}*":
            yield Code(f"new {kind}({name})" if name == "card" else f"&{name}")
        elif item and wanted == f"{item}*":
            yield Code(f"{name}.data()")
        elif item and wanted == f"{item}[]":
            yield Code("held", (f"{item} held[] = {{{items}}}",))
        elif item and wanted == f"std::initializer_list<{item}>":
            yield Code(f"{{{items}}}")
        elif item and element_of(wanted) == item:
            yield Code("held", (f"{wanted.replace('#', str(size))} held = {{{items}}}",))

    def let(self, kind: str, name: str, value: str) -> str:
        if value == f"{kind}()":
            return f"{kind} {name}"
        direct = re.fullmatch(rf"{re.escape(kind)}([({{].*[)}}])", value)
        return f"{kind} {name}{direct[1]}" if direct else f"{kind or 'auto'} {name} = {value}"

    def for_each(self, kind: str, statement: str, size: int) -> str:
        if "place" in statement:
            statement = re.sub(r"(?<![.\w:])card\b", "cards[place]", statement)
            return f"for (int place = 0; place < {size}; place++) {statement}"
        return f"for ({kind}& card : cards) {statement}"

    def encoded(self, scale: Scale, kind: str = "") -> Code:
        if scale.formula:
            return Code(scale.formula[0])
        index = "rank - 1" if scale.part == "rank" else "suit"
        return Code(f"{scale.part}s[{index}]", (self._array(scale, kind),))

    def decoded(self, scale: Scale, read: str, kind: str = "") -> Code:
        if scale.formula:
            return super().decoded(scale, read)
        found = f"if ({read} == {scale.part}s[at]) return at{' + 1' * (scale.part == 'rank')}"
        loop = f"for (int at = 0; at < {len(scale.values)}; at++)\n    {found}"
        return Code("-1", (self._array(scale, kind), loop))

    def named(self, code: Code, names: Mapping[str, str]) -> Code:
        cases = "".join(f"case {key}: return {literal(name)};\n" for key, name in names.items())
        switch = f'switch ({code.value}) {{\n{cases}default: return "?";\n}}'
        return code.giving("", Code("", (switch,)))

    def stub(self, op: str, parameters: Sequence[str], advice: str) -> str:
        return f"// TODO(unsolved): write `{op}({', '.join(parameters)})`. {advice}"

    def source(self, function: Function) -> str:
        code = function.code
        listed = ", ".join(
            f"{kind}{'&' * (kind != 'int' or name == 'deck')} {name}"
            for kind, name in function.parameters
        )
        last = [f"{'return ' * (function.returns != 'void')}{code.value}"] if code.value else []
        steps = [step + ";" * (not step.endswith("\n}")) for step in (*code.steps, *last)]
        head = f"{function.returns} {function.op}({listed}) {{"
        if len(short := " ".join([head, *steps, "}"])) <= _WIDTH and len(steps) < 2:
            return short
        return "\n".join([head, *(_wrapped(n, "    ") for n in "\n".join(steps).splitlines()), "}"])

    def binding(self, opening: str, functions: Sequence[Function], stubs: Sequence[str]) -> str:
        text = "\n".join([*map(self.source, functions), *stubs])
        used = {"sstream": "std::ostringstream", "utility": "std::pair"}
        used |= {name: f"std::{name}<" for name in ("array", "vector", "list", "deque", "set")}
        includes = "\n".join(f"#include <{name}>" for name in sorted(used) if used[name] in text)
        text = re.sub(r"\n(?=\S.*\{\n)|(?<=\n\})\n", "\n\n", text)
        return "\n\n".join(filter(None, (opening, includes, text))) + "\n"

    def _formula(self, formula: str) -> str:
        return formula

    def _array(self, scale: Scale, kind: str) -> str:
        if scale.holder is not None:
            values = [f"{scale.holder}{each}" for each in scale.values]
        else:
            values = [f"'{each}'" if kind == "char" else literal(each) for each in scale.values]
        kind = self.text if scale.type == "text" and kind != "char" else kind or scale.type
        return f"const {kind} {scale.part}s[] = {{{', '.join(values)}}}"


Dialect = Python
"""What the search needs of a language."""


def element_of(kind: str) -> str:
    """What a standard container holds. It is empty for any other type."""
    if kind.startswith("std::vector<"):
        return kind.removeprefix("std::vector<")[:-1]
    return match[1] if (match := _CONTAINER.fullmatch(kind)) else ""
