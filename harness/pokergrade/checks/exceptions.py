"""What the common exceptions mean, in a beginner's words."""

import re

# Matched against "Kind: text". The first that fits is told.
_MEANINGS = {
    r"^IndexError: pop from empty": "It takes a card from a list that is already empty.",
    r"^IndexError|^std::out_of_range: (vector|array|basic_string)": (
        "It asks for a place past the end of a list. Places count from 0."
    ),
    (
        r"^KeyError|^std::out_of_range: (map|_Map|unordered_map)"
    ): "It looks up a key that has not been put in yet.",
    r"^UnboundLocalError": "It uses a variable before any line has given it a value.",
    r"^NameError": (
        "It uses a name that is not defined. Check its spelling, and whether it needs `self.` or "
        "an import."
    ),
    r"'NoneType' object": (
        "Something is `None` where a value was expected. A function may lack a `return`, and "
        "`list.sort()` returns nothing."
    ),
    r"^AttributeError": (
        "The object has nothing of that name. Check its spelling, and that `__init__` sets it."
    ),
    r"takes 0 positional arguments but 1": "A method needs `self` as its first parameter.",
    r"positional argument": "A call gives more or fewer arguments than the function takes.",
    r"object is not callable": (
        "Something that is not a function is called. A variable may have taken a method's name."
    ),
    r"'(builtin_function_or_)?method'": "A method is named but not called. Add `()`.",
    r"not supported between instances of '\w*Card": (
        "Cards have no order of their own. Compare their ranks."
    ),
    r"unhashable type": (
        "A class with `__eq__` cannot go in a set or be a key, unless it has `__hash__` too."
    ),
    r"returned non-string": "`__str__` must return its text, and not print it.",
    (
        r"unsupported operand|can only concatenate|not supported between|must be integers"
    ): "It mixes values of different types, such as text and a number.",
    r"^ZeroDivisionError": "It divides by zero.",
    (
        r"invalid literal for int|^std::invalid_argument: sto"
    ): "It tries to make a number of text that is not one.",
    r"values to unpack": (
        "The number of names on the left differs from the number of values on the right."
    ),
    r"changed size during iteration": "It changes a collection while a loop is going through it.",
    r"empty range": "The range to choose from is empty: its end is before its start.",
}


def meaning_of(kind: str, text: str) -> str:
    """A sentence, or nothing for an exception that speaks for itself."""
    return next(
        (said for sign, said in _MEANINGS.items() if re.search(sign, f"{kind}: {text}")), ""
    )
