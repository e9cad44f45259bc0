"""The JSON Schema that editors use agrees with the reader."""

import pytest
import yaml
from jsonschema import Draft202012Validator

from pokergrade.assignments.rubrics import built_in_path, json_schema, load_rubric
from pokergrade.errors import UsageError

SMALL = "assignment: five-card\ncriteria:\n  - id: flush\n    points: 6\n"


def complaints(path):
    values = yaml.safe_load(path.read_text(encoding="utf-8"))
    return [error.message for error in Draft202012Validator(json_schema()).iter_errors(values)]


def test_the_schema_is_itself_valid():
    Draft202012Validator.check_schema(json_schema())


@pytest.mark.parametrize("name", ["five-card", "three-card"])
def test_the_schema_accepts_a_built_in_rubric(name):
    assert complaints(built_in_path(name)) == []


@pytest.mark.parametrize(
    "more",
    [
        "  - {id: essay, check: manual, points: 2.5, hidden: true, reveal: true}",
        "    options: {hands: [2H 4H 6H 8H 9S]}",
        "hands: [AS 2H 3D 4C 5S]",
        "hands: [{cards: AS 2H 3D 4C 5S, is: straight, name: the wheel}]",
        "penalties: [{id: file_name, points: 2}]",
        "limits: {call_seconds: 0.5, memory_mb: 256}",
    ],
)
def test_both_accept(tmp_path, more):
    path = tmp_path / "hw3.yaml"
    path.write_text(SMALL + more)
    load_rubric(path)
    assert complaints(path) == []


@pytest.mark.parametrize(
    "more",
    [
        "    point: 6",
        "    check: flsh",
        "    options: {hand: []}",
        "  - {id: straight}",
        "  - {id: straight, points: -1}",
        "schema: 2",
        "hands: [{is: straight}]",
        "limits: {memory_mb: 1}",
    ],
)
def test_both_refuse(tmp_path, more):
    path = tmp_path / "hw3.yaml"
    path.write_text(SMALL + more)
    with pytest.raises(UsageError):
        load_rubric(path)
    assert complaints(path)
