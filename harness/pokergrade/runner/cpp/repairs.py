"""Ways to build code that builds on the student's computer, but not by default on ours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pokergrade.runner.cpp.diagnostics import Message

# Standard headers include one another, differently under each compiler.
_HEADERS = {
    "algorithm": "sort stable_sort find find_if count count_if min max min_element max_element "
    "reverse shuffle random_shuffle all_of any_of none_of fill copy equal unique adjacent_find "
    "is_sorted rotate transform remove for_each minmax",
    "array": "array",
    "cassert": "assert",
    "cctype": "toupper tolower isdigit isalpha isspace",
    "chrono": "chrono",
    "climits": "INT_MAX INT_MIN UINT_MAX",
    "cmath": "floor ceil pow sqrt fabs round",
    "cstdint": "uint8_t uint32_t uint64_t int64_t int32_t",
    "cstdio": "printf scanf getchar puts sprintf snprintf stdin stdout",
    "cstdlib": (
        "rand srand random srandom exit system abs atoi RAND_MAX EXIT_SUCCESS EXIT_FAILURE "
        "NULL size_t"
    ),
    "cstring": "strcmp strlen strcpy memset memcpy",
    "ctime": "time time_t clock",
    "functional": "function greater",
    "iomanip": "setw setfill setprecision",
    "iostream": "cout cin cerr endl ostream",
    "limits": "numeric_limits",
    "map": "map",
    "numeric": "iota accumulate",
    "random": "mt19937 random_device default_random_engine uniform_int_distribution",
    "set": "set",
    "sstream": (
        "stringstream ostringstream istringstream basic_stringstream basic_ostringstream "
        "basic_istringstream"
    ),
    "stdexcept": "runtime_error out_of_range invalid_argument logic_error length_error",
    "string": "string to_string stoi getline",
    "thread": "this_thread",
    "unistd.h": "sleep usleep getpid",
    "utility": "swap pair make_pair",
    "vector": "vector",
}
_HEADER_OF = {name: header for header, names in _HEADERS.items() for name in names.split()}
_UNKNOWN = re.compile(
    "not declared|not been declared|not a member of 'std|undeclared|does not name a|incomplete type"
    "|no (member|template|type) named .* 'std|no template named|unknown type|undefined template"
    "|no matching function for call to '(find|count|remove|sort|min|max)"
)


@dataclass(frozen=True)
class Repair:
    """More arguments for the compiler, and what to tell the student if they help."""

    flags: tuple[str, ...]
    note: str | None


_OLDER = Repair(("-std=gnu++14",), "This file is not valid C++17, so it was built as C++14.")
_NEWER = Repair(("-std=gnu++20",), None)
_LAXER = Repair(
    ("-fpermissive", "-Wno-return-type"), "This file relies on what only some compilers allow."
)
_BY_ERROR = {
    (
        r"'bool'.*'operator\+\+'|incrementing expression of type bool|is ambiguous"
        r"|C\+\+17 does not allow"
    ): _OLDER,
    (
        r"C\+\+20|c\+\+2[0a]|'(std::)?(ranges|views|contains|starts_with|ends_with|span|erase"
        r"|ssize)'|<=>"
    ): _NEWER,
    r"extra qualification|return-statement with no value|'main' should return a value": _LAXER,
}


def repairs_for(errors: Sequence[Message]) -> Iterator[tuple[Repair, Message]]:
    """What may mend these errors, each with the error that calls for it."""
    for error in errors:
        for pattern, repair in _BY_ERROR.items():
            if re.search(pattern, error.text):
                yield repair, error
        if _UNKNOWN.search(error.text):
            named = re.findall(
                r"'(?:std::)?(?:__cxx11::)?(\w+)", error.text.partition("did you mean")[0]
            )
            for name in (name for name in named if name in _HEADER_OF):
                header = _HEADER_OF[name]
                note = (
                    f"`#include <{header}>` is missing. It was supplied, but not every "
                    "compiler would."
                )
                yield Repair(("-include", header), note), error
