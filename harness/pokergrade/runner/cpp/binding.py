"""The C++ that joins the driver to the student's code, and what it needs of that code."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from pokergrade.poker.five_card import QUESTIONS
from pokergrade.runner.binding import OwnBinding
from pokergrade.runner.calls import CLASS_OF, CONSTRUCTORS, MAKERS, OPERANDS, Interface
from pokergrade.runner.cpp.compiler import CHILD
from pokergrade.runner.cpp.diagnostics import HEADER_OF, Diagnostic
from pokergrade.runner.cpp.outline import declared, functions, parse, scopes, text_of, walk, words
from pokergrade.runner.cpp.pieces import Piece, Use, pieces_of
from pokergrade.runner.cpp.sources import CppFile, Sources, Unit, closure

OWN, _DEFAULT, _EXTRAS = "own_binding.cpp", "binding.cpp", "extras_glue.cpp"
_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]*(.*)", re.M)
_OPERATORS = {"equal": "==", "text": "<<"}
_CLASSES = {"card": "Card", "deck": "Deck", "hand": "PokerHand"}
_CLASSIFIERS = ("category", "classify")
# What a binding may use of the standard library with no `std::` before it.
_STANDARD = {
    *HEADER_OF,
    *("at", "back", "begin", "c_str", "clear", "data", "emplace_back", "empty", "end", "erase"),
    *("first", "front", "get", "insert", "length", "move", "npos", "pop_back", "push_back"),
    *("rdbuf", "reserve", "second", "size", "str", "substr", "top", "pop", "value", "streambuf"),
}


class Callee(NamedTuple):
    """The student's function or field that does an operation."""

    name: str
    is_member: bool
    arguments: int | None
    """None for a field."""


class Binding:
    """One function for each operation, from the default binding and the rubric's own."""

    def __init__(
        self, own: OwnBinding, sources: Sources, interface: Interface, omitted: Collection[str] = ()
    ) -> None:
        self.own, self._sources = own, sources
        default = (CHILD / _DEFAULT).read_text(encoding="utf-8") if interface.makers else ""
        self.numbered = [*OPERANDS, *own.extras]
        """Every operation, in the order of the driver's numbers."""
        self._read(default)
        # Our operations take a class under the name that the rubric's binding gives it.
        renamed = {ours: self.class_name(op) for op, ours in _CLASSES.items() if self.is_own(op)}
        for ours, name in renamed.items():
            default = (
                re.sub(rf"\b{ours}\b", f"::{name}", default) if name not in ("", ours) else default
            )
        self._read(default)
        unasked = {*omitted, *(each.id for each in QUESTIONS if own.has_classifier)}
        self.ops = [
            op
            for op in self.numbered
            if op in self._functions
            and (self.is_own(op) or op not in unasked)
            and (op != "category" or own.has_classifier)
            and (op in own.extras or (op == "classify") != bool(interface.makers))
        ]
        """Those that the course has."""

    def _read(self, default: str) -> None:
        self._texts = {_DEFAULT: default, OWN: self.own.text}
        self._pieces = [each for item in self._texts.items() for each in pieces_of(*item)]
        self._functions = {
            name: piece
            for piece in self._pieces
            for name in piece.names
            if piece.is_function and name in self.numbered
        }
        if self.own.hand_from != "add":
            self._functions["add"] = self._functions["hand"]
        self._reach = cache(self._reached)
        self.class_name, self.callee = cache(self._class_name), cache(self._callee)

    def is_own(self, op: str) -> bool:
        """Whether the rubric's binding does it."""
        return op in self._functions and self._functions[op].file == OWN

    def needs(self, op: str) -> list[str]:
        """The makers of the objects that an operation handles."""
        if op not in OPERANDS:
            used = {use.name for use in self._uses(op)}
            makers = (each for each in MAKERS if each in self.ops and self.class_name(each) in used)
            return [need for maker in makers for need in self.needs(maker)]
        found = {CLASS_OF[op], *(["card"] if op in ("deal", "add") else [])}
        if "hand" in found and self.own.hand_from != "add":
            found |= {"card", *(["deck"] if self.own.hand_from == "deck" else [])}
        return [maker for maker in MAKERS if maker in found]

    def _class_name(self, op: str) -> str:
        """The student's class that an operation belongs to. There is none for, say, a vector."""
        maker = CLASS_OF.get(op, "")
        if maker not in MAKERS or maker not in self._functions:
            return ""
        others = [self.class_name(each) for each in MAKERS[: MAKERS.index(maker)]]
        types = {name for file in self._sources.files for name in declared(file.text).items()}
        made = self._functions[maker].node.child_by_field_name("type")
        for use in (each for each in self._uses(maker) if each.name not in others):
            returned = made and made.start_byte <= use.node.start_byte < made.end_byte
            if returned and use.node.type == "type_identifier" and use.name not in _STANDARD:
                return use.name
            if maker != "card" and (use.name, True) in types and self._sources.home_of(use.name):
                return use.name
        if maker == "card" and made and text_of(made) == "auto":
            return next((use.name for use in self._uses(maker) if (use.name, True) in types), "")
        return ""

    def _callee(self, op: str) -> Callee | None:
        """What the binding calls or reads for an operation, beside conversions and accessors."""
        if op not in self._functions:
            return None
        types = {self.class_name(maker) for maker in MAKERS}
        types |= {
            n for f in self._sources.files for n, is_type in declared(f.text).items() if is_type
        }
        found = [
            use
            for use in self._uses(op)
            if (use.call or use.is_member)
            and not (use.name in types or use.name == "SUIT")
            and (use.name not in _STANDARD or self._is_students(use, op))
        ]
        if op in _CLASSIFIERS:
            # An outer call only names the category, and one that gets the cards comes before it.
            found.sort(key=lambda use: (use.call or use.node).end_byte)
            found.sort(key=lambda use: not use.call or bool(re.search("(?i)card", use.name)))
        elif op not in ("rank", "suit"):
            found.sort(key=lambda use: not use.call)
        if found:
            name, node, call, _ = found[0]
            arguments = call.children[-1].named_child_count if call else None
            return Callee(name, node.type == "field_identifier", arguments)
        sign = _OPERATORS.get(op)
        if sign and any(sign in text_of(piece.node) for piece in self._reach(op)):
            return Callee(f"operator{sign}", False, 2)
        return None

    def _is_students(self, use: Use, op: str) -> bool:
        """Whether a standard name, as in `deck.size()`, here means something of the student's."""
        if not use.is_member:
            return any(use.name in declared(file.text) for file in self._sources.files)
        owner, parsed = self.class_name(op), functions(text_of(self._functions[op].node))
        receiver = text_of(use.node.parent.children[0]) if use.node.parent else ""
        on_object = op not in CONSTRUCTORS and any(receiver in f.parameters[:1] for f in parsed)
        return bool(on_object and owner and self._sources.home_of(owner))

    def name(self, op: str) -> str:
        """The student's name for an operation, or else ours."""
        callee = self.callee(op)
        if op in CONSTRUCTORS and self.class_name(op):
            builds = op == "hand" and self.own.hand_from != "add" and callee
            if not (builds or (callee and not callee.is_member and op != "card")):
                return self.class_name(op)
        return callee.name if callee else (op == "add" and self.class_name(op)) or op

    def foreign_names(self, op: str) -> list[str]:
        """The functions, members, types and constants of the student's that an operation uses."""
        uses = (use for use in self._uses(op) if use.name not in (*_STANDARD, "SUIT"))
        named = (
            use.name
            for use in uses
            if use.node.type != "identifier" or use.call or use.qualified or use.name[0].isupper()
        )
        return list(dict.fromkeys(named))

    def _reached(self, op: str) -> list[Piece]:
        """An operation's function, and every piece that it relies on."""
        found = [self._functions[op]]
        found += [each for each in self._pieces if op in each.names and self._counts(each)]
        for piece in found:
            for use in piece.uses:
                found += [each for each in self._meant_by(use, piece) if each not in found]
        return list(dict.fromkeys(found))

    def _counts(self, piece: Piece) -> bool:
        return piece.file == OWN or not any(map(self.is_own, piece.names))

    def _meant_by(self, use: Use, user: Piece) -> list[Piece]:
        if use.is_member or self._means_students(use, user):
            return []
        return [
            piece
            for piece in self._pieces
            if use.name in piece.names
            and self._counts(piece)
            and (piece.file == user.file or piece.file == _DEFAULT)
            and (use.call or use.name not in self._functions)
        ]

    def _means_students(self, use: Use, user: Piece) -> bool:
        """As in `::shuffle(deck)`. No operation calls itself, so there the `::` may be left out."""
        if use.qualified:
            outer = use.node.parent
            return not (outer and outer.children[0].start_byte == use.node.start_byte)
        itself = self._functions.get(use.name) is user
        return itself and any(use.name in declared(file.text) for file in self._sources.files)

    def _uses(self, op: str) -> list[Use]:
        """The names that an operation takes from outside the binding."""
        pieces = self._reach(op)
        fields = {
            text_of(node)
            for piece in pieces
            for node in walk(piece.node, into_bodies=False)
            if node.type == "field_identifier" and not piece.is_function
        }
        return [
            use
            for piece in pieces
            for use in piece.uses
            if not (self._meant_by(use, piece) or (use.is_member and use.name in fields))
        ]

    def homes(self, op: str, near: Sequence[CppFile] = ()) -> list[CppFile]:
        """The files to include for an operation."""
        classes = filter(None, map(self.class_name, self.needs(op)))
        found = [home for name in classes if (home := self._sources.declarer_of(name, near))]
        for use in self._uses(op) if self.is_own(op) else ():
            seen = closure(found)
            known = any(use.name in (declared if use.call else words)(each.text) for each in seen)
            if not (use.is_member or known):
                found += filter(None, [self._sources.declarer_of(use.name, near)])
            if use.call and not use.is_member:
                found += self._sources.only_beside_main(use.name, near)
        callee, card = self.callee(op), self.class_name("card")
        if callee and callee.name.startswith("operator") and card:
            found += self._sources.home_of_operator(callee.name, card, closure(found))
        return list(dict.fromkeys(found))

    def ops_at(self, error: Diagnostic, ops: Collection[str]) -> list[str]:
        """Those of `ops` in whose pieces or glue an error lies."""
        if error.file == _EXTRAS:
            return [op for op in self.own.extras[error.line - 1 : error.line] if op in ops]
        if error.file.endswith("glue.cpp"):
            before = (CHILD / error.file).read_text(encoding="utf-8").splitlines()[: error.line]
            guards = re.findall(r"#ifdef HAS_(\w+)", "\n".join(before))
            return [op for op in guards[-1:] if op in ops]
        return [op for op in ops if any(p.holds(error.file, error.line) for p in self._reach(op))]

    def unit(
        self, ops: Collection[str], files: Iterable[CppFile], glue: str, causes: str = ""
    ) -> Unit:
        """The student's `files`, the functions for `ops`, and the glue that calls them."""
        files = list(dict.fromkeys(files))
        kept = {piece for op in ops for piece in self._reach(op)}
        # A variable that nothing uses may be there for what its initialiser does.
        used = {piece for op in self.ops for piece in self._reach(op)}
        kept |= {each for each in self._pieces if not (each.is_function or each in used) and files}
        texts = {file: self._only(file, kept) for file in self._texts}
        filling = {"cards": ["five"], "deck": ["dealing"]}.get(self.own.hand_from, [])
        lines = [f"#define HAS_{op}" for op in OPERANDS if op in ops]
        lines += [f"#define HAS_{each}" for each in filling if "hand" in ops]
        standard = [name for name in _INCLUDE.findall(self.own.text) if name.startswith("<")]
        named = re.findall(r"(?<![.\w])(\w+)(?=\s*[<(\w:&])|std::(\w+)", texts[OWN])
        needed = {HEADER_OF.get(first or second) for first, second in named}
        standard += sorted(f"<{each}>" for each in needed if each and "." not in each)
        extras = [op for op in self.own.extras if op in ops]
        ours = '"extras.h"' if extras else '"glue.h"'
        lines += [f"#include {name}" for name in (ours, *standard)]
        lines += [f"#define CAUSES {causes}", f"#define SUIT(name) {self._suit_scope(files)}::name"]
        lines += [f"using namespace {name};" for name in _namespaces(files)]
        # Within our own namespace, the driver's names would hide the student's.
        lines.append("namespace pokergrade_binding {")
        for file, text in texts.items():
            lines += [f'#line 1 "{file}"', text if ops else ""]
        lines += ["}", "namespace pokergrade { namespace binding = pokergrade_binding;"]
        lines.append(f'#line 1 "{_EXTRAS}"')
        lines += [
            f"static long extra_{op}() {{ return extra(&binding::{op}); }}" * (op in extras)
            for op in self.own.extras
        ]
        cases = (f"case {self.numbered.index(op)}: return extra_{op}();" for op in extras)
        lines += [f"#define EXTRAS {' '.join(cases)}"] * bool(extras)
        return Unit(files, after="\n".join([*lines, "}", f'#include "{glue}"']))

    def _only(self, file: str, kept: Collection[Piece]) -> str:
        """A file of the binding with every other piece blanked, and its lines kept."""
        text = self._texts[file].encode()
        pieces = [piece for piece in self._pieces if piece.file == file]
        for piece in sorted(pieces, key=lambda piece: -piece.node.start_byte):
            start, end = piece.node.byte_range
            if piece not in kept:
                text = text[:start] + b"\n" * text.count(b"\n", start, end) + text[end:]
                continue
            for use in reversed(piece.uses):
                if not (use.qualified or use.is_member) and self._means_students(use, piece):
                    text = text[: use.node.start_byte] + b" ::" + text[use.node.start_byte :]
        return _INCLUDE.sub("", text.decode())

    def _suit_scope(self, files: list[CppFile]) -> str:
        for file in closure(files):
            for node in walk(parse(file.text), into_bodies=False) if "CLUBS" in file.text else ():
                if node.type in ("identifier", "field_identifier") and text_of(node) == "CLUBS":
                    return "".join(f"::{scope}" for scope in scopes(node))
        return self.class_name("card")


def _namespaces(files: list[CppFile]) -> list[str]:
    texts = (file.text for file in files if "namespace" in file.text)
    nodes = (node for text in texts for node in walk(parse(text), into_bodies=False))
    opened = (node for node in nodes if node.type == "namespace_definition")
    names = (text_of(node.child_by_field_name("name")) for node in opened if not scopes(node))
    return sorted(set(filter(None, names)))
