"""Tells whose fault it is when an operation of the binding does not compile."""

import re
from collections.abc import Collection, Mapping

from pokergrade.errors import UsageError
from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.calls import CONSTRUCTORS, DOINGS
from pokergrade.runner.cpp.binding import OWN, Binding
from pokergrade.runner.cpp.diagnostics import Diagnostic, compiler_said
from pokergrade.runner.cpp.outline import parse, words
from pokergrade.runner.cpp.sources import Sources, closure

_NAMESPACE = "pokergrade_binding::"
_SYNTAX = re.compile("expected|missing terminating|stray")
_UNFINISHED = re.compile(r"(?i)\bto ?-?do\b|\byour (code|\w+ here)|\badd\b.*\bhere\b")


def mistake(binding: Binding, line: int, said: str, against: str = "") -> UsageError:
    """The error that stops the run."""
    said = said.replace(_NAMESPACE, "")
    problem = f"This does not compile{against}. The compiler says: {said}. Mend the binding."
    return binding.own.mistake(line, problem)


def is_bad_syntax(binding: Binding, error: Diagnostic) -> bool:
    """Both the compiler and our parser must say so, as an unknown type also reads as bad syntax."""
    compiler_says = error.file == OWN and bool(_SYNTAX.search(error.text))
    return compiler_says and parse(binding.own.text).has_error


def cannot_compile(binding: Binding, sources: Sources, op: str) -> bool:
    """Whether one of our own operations uses a name that is in no file, and that no macro makes."""
    code = "\n".join(file.text for file in sources.files)
    absent = (name not in code for name in binding.foreign_names(op))
    return not binding.is_own(op) and "##" not in code and any(absent)


def mismatch(binding: Binding, sources: Sources, op: str, said: str = "") -> Finding:
    """What the student is told: the one name that is missing, or that differs."""
    callee, owner = binding.callee(op), binding.class_name(op)
    name, lacking = binding.name(op), _undeclared(binding, op)
    if name == op and op in DOINGS and not (callee or lacking):
        message = Sentence(
            "Your code does not fit the course's way of {doing}. Check that its types are declared "
            "as the assignment asks.",
            doing=DOINGS[op],
        )
        return Finding(message=message, kind=Kind.UNBUILT, method=op)
    if lacking and name not in lacking and binding.is_own(op):
        whole = lacking[0]
    else:
        whole = f"{owner}::" * bool(owner and (name == owner or (callee and callee.is_member)))
        whole += name + "()" * (not callee or callee.arguments is not None)
        lacking = [name] * (name in lacking)
    headers = [each for each in binding.homes(op) if each.is_header]
    if any(name in words(sources.supplied_as(each)) for each in headers):
        template = (
            "`{name}` is not declared as the assignment asks, so it cannot be called. Use the "
            "header that was supplied."
        )
    elif lacking:
        template = "`{name}` was not found. Declare it and write it, under exactly that name."
    else:
        template = (
            "`{name}` is not declared as the assignment asks, so it cannot be called. Check its "
            "parameters and what it returns, and that it is public."
        )
    output = compiler_said(sources.named_in(said).replace(_NAMESPACE, "")) if said else None
    message = Sentence(template, name=whole)
    return Finding(message=message, kind=Kind.UNBUILT, method=op, output=output)


def confirm(binding: Binding, failed: Mapping[str, Diagnostic], absent: Collection[str]) -> None:
    """Raise for an operation that fails against the starter, unless students are to complete it."""
    for op, error in failed.items():
        if binding.is_own(op) and _is_settled(binding, op, absent):
            bound = binding.own.functions.get("hand" if op not in binding.own.functions else op)
            line = error.line if error.file == OWN or not bound else bound.line
            raise mistake(binding, line, error.text, " against the starter")


def _is_settled(binding: Binding, op: str, absent: Collection[str]) -> bool:
    """Whether the starter holds all that students will declare for an operation."""
    homes = closure(binding.homes(op))
    if not homes or any(_UNFINISHED.search(each.text) for each in homes):
        return False
    owner = binding.class_name(op)
    if not _undeclared(binding, op):
        constructs = op in (*CONSTRUCTORS, "add") and binding.name(op) == owner
        return not constructs or any(re.search(rf"\b{owner}\s*\(", each.text) for each in homes)
    # A header that declares most of its class is taken to be whole. An extra may be new work.
    kin = [each for each in binding.ops if binding.class_name(each) == owner]
    whole = all(each.is_header for each in homes) and 2 * len({*absent} & {*kin}) < len(kin)
    callee = binding.callee(op)
    return bool(owner and whole and callee and callee.is_member)


def _undeclared(binding: Binding, op: str) -> list[str]:
    known = {word for file in closure(binding.homes(op)) for word in words(file.text)}
    return [
        name for name in (binding.name(op), *binding.foreign_names(op)) if name not in {*known, op}
    ]
