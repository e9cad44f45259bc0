"""How alike `similar` finds the correct samples, of which none is a copy of another."""

from itertools import combinations

from measuring import ROOT

from pokergrade.course.similarity import Starter, built_in_starter, compare
from pokergrade.intake import read_submission
from pokergrade.report.similar import ALARM, FalseAlarms


def shares() -> dict[str, float]:
    """Of each pair for one assignment in one language."""
    starter, found = Starter(built_in_starter()), {}
    for folder in sorted((ROOT / "fixtures" / "correct").glob("*/*")):
        read = {it.name: starter.work_in(read_submission(it).sources) for it in folder.iterdir()}
        works = sorted((name, work) for name, work in read.items() if work)
        for (name, one), (other_name, other) in combinations(works, 2):
            found[f"{folder.name}: {name} and {other_name}"] = compare(one, other)[0]
    return found


def false_alarms() -> FalseAlarms:
    found = shares().values()
    return FalseAlarms(len(found), sum(each >= ALARM for each in found), round(max(found), 2))


if __name__ == "__main__":
    for pair, share in sorted(shares().items(), key=lambda each: -each[1])[:8]:
        print(f"{share:.2f} {pair}")
    print(false_alarms())
