"""How the grades of a class compare with marks that were given before it was graded."""

import yaml
from measuring import ROOT

import pokergrade

CLASS = ROOT / "fixtures" / "marked"
CLOSE = 0.05


def main() -> None:
    marks = yaml.safe_load((CLASS / "marks.yaml").read_text(encoding="utf-8"))
    charged, excused, close, queued = [], [], [], []
    for name, fair in marks.items():
        result = pokergrade.check(CLASS / name, rubric=name.partition("/")[0].replace("_", "-"))
        behaviour = [each for each in result.criteria if each.group == "behaviour"]
        asked = bool(result.attention or result.provisional or result.cut_short or result.problem)
        if fair["right"] and not asked and any(each.points_lost for each in behaviour):
            charged.append(name)
        if not fair["right"] and all(each.score == each.max_score for each in behaviour):
            excused.append(name)
        if abs(result.score - fair["mark"]) <= CLOSE * result.max_score:
            close.append(name)
        if asked:
            queued.append(name)
        print(f"{name:<26} {result.score:>6} for {fair['mark']:>5}{'  queued' * asked}", flush=True)
    print(f"\nOf {len(marks)} submissions:")
    print(f"Right, and lost points for behaviour with nobody asked: {len(charged)} {charged}")
    print(f"Wrong, and got full marks for behaviour: {len(excused)} {excused}")
    print(f"Within {CLOSE:.0%} of the points of their mark: {len(close)}")
    print(f"Queued: {len(queued)} {queued}")


if __name__ == "__main__":
    main()
