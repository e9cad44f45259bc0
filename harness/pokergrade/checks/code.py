"""The student's functions and tests as syntax trees, to say where and how they are written."""

from collections.abc import Iterator

from pokergrade.causes.search import read_files
from pokergrade.causes.tree import Node
from pokergrade.checks.exam import Exam
from pokergrade.checks.wording import claim_for, vocabulary
from pokergrade.poker.oracle import Category
from pokergrade.result import Location


class Code:
    """Get it with `exam.once(Code)`."""

    def __init__(self, exam: Exam) -> None:
        self._words = vocabulary(exam.rubric)
        self.files = {
            file: source
            for file, source in read_files(exam.layout).items()
            if source in exam.layout.sources
        }

    def find(self, *kinds: str) -> list[Node]:
        """Every node of these kinds."""
        return [node for file in self.files for node in file.root.find(*kinds)]

    def place_of(self, node: Node, *, end: bool = False) -> Location:
        """The line on which a node starts, or ends."""
        scope = node if node.kind == "function" else node.scope
        line = node.file.text.count("\n", 0, node.end if end else node.start) + 1
        return Location(file=self.files[node.file].path, line=line, function=scope.name or None)

    def function_at(self, place: Location) -> Node | None:
        """The function whose heading is there."""
        for function in self.find("function"):
            start, body = self.place_of(function), self.place_of(function.parts[-1])
            same = (start.file, start.function) == (place.file, place.function)
            if same and start.line <= place.line <= body.line:
                return function
        return None

    def reached_from(self, function: Node) -> list[Node]:
        """A function, and each that it may call."""
        found = [function]
        for each in found:
            called = (each.file.functions.get(call.name) for call in each.find("call"))
            found += [it for it in dict.fromkeys(called) if it and it not in found]
        return [each for each in found if each.file in self.files]

    def functions_for(self, category: Category) -> list[Node]:
        """Those that are named after a category, and whose answer is used."""
        used = {each.name for each in self.find("call") if each.parent.kind != "statement"}
        return [
            function
            for function in self.find("function")
            if function.name in used
            and any(it.name == claim_for(category.id) for it in self._words.mentions(function.name))
        ]

    def names(self, test: Node) -> set[str]:
        """What is claimed when a test holds."""
        return {name for each in outcome_of(test) for name in self._words.claims(each.text)}

    def tests_for(self, category: Category) -> list[Node]:
        """The tests that claim a category when they hold."""
        return [each for each in self.tests() if claim_for(category.id) in self.names(each)]

    def tests(self) -> Iterator[Node]:
        """The condition of each `if` and of each conditional expression."""
        return (each.parts[0] for each in self.find("if", "other") if branches(each))


def branches(node: Node) -> bool:
    """Whether it is an `if` or a conditional expression. Its first part is then its test."""
    if node.kind != "other" or len(node.parts) != 3:
        return node.kind == "if"
    test, chosen, _ = node.parts
    if node.file.is_cpp:
        return node.file.text[test.end : chosen.start].strip("() \t\n") == "?"
    return node.file.text[chosen.end : test.start].strip("() \t\n\\") == "if"


def is_test(node: Node) -> bool:
    """Whether it is the whole condition of an `if` or of a conditional expression."""
    return node.place == 0 and branches(node.parent)


def outcome_of(test: Node) -> list[Node]:
    """What is done when a test holds, without any further test."""
    chosen = test.parent.parts[1]
    if chosen.kind != "block":
        return [] if branches(chosen) else [chosen]
    return [each for each in chosen.parts if each.kind in ("statement", "return", "jump")]


def lacks_return(function: Node) -> bool:
    """Whether it can end without an answer. Python's `None` will do for a no, beside some yes."""
    if function.file.is_cpp:
        return function.type == "bool" and not function.parts[-1].jumps
    return not any(each.parts for each in function.find("return"))
