"""The `rules` of a rubric, as they are written."""

from collections.abc import Collection
from typing import Annotated, Literal

from pokergrade.poker.oracle import Game
from pokergrade.rubric.section import AnyCase, Listed, Mistake, Section, suggest

ROYAL_CHECKS = ("royal_flush", "royal_straight_flush")


class StatedRules(Section):
    """Where the course's poker differs from ours."""

    ace: Annotated[Literal["both", "high", "low"], AnyCase] = "both"
    """Where the ace may stand in a straight."""
    royal: bool | None = None
    """Whether the best straight flush is royal. By default it is, if a criterion asks about it."""
    without: Listed | None = None
    """The categories that the course lacks. By default, those with no criterion."""

    def settled(self, game: Game, checks: Collection[str], *, whole: bool) -> "StatedRules":
        """With the defaults that follow from the criteria's checks, if those are the whole list."""
        if self.royal and self.ace == "low":
            raise Mistake(
                "has both `ace: low` and `royal: true`. A royal hand ends with a high ace, so "
                "there is none. Remove `royal`, or change `ace`.",
                "royal",
            )
        categories = [each.id for each in game.categories[:-1]]
        for index, name in enumerate(self.without or ()):
            if name not in categories:
                message = f"has the unknown category `{name}`. {suggest(name, categories)}"
                raise Mistake(message, "without", index)
            if name in checks:
                message = f"leaves out `{name}`, which has a criterion. Remove one of the two."
                raise Mistake(message, "without", index)
        unscored = tuple(name for name in categories if name not in checks) if whole else ()
        lacking = unscored if self.without is None else self.without
        asked = game.royal.id in checks or not (whole or game.royal.id in lacking)
        royal = asked if self.royal is None else self.royal
        # A rubric that scores no category, as one of the program alone, says nothing of them.
        without = () if len(lacking) == len(categories) else lacking
        return self.model_copy(update={"royal": royal and self.ace != "low", "without": without})
