"""Named cases: the hands that a rubric or a file of hands spells out."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo, WithJsonSchema, model_validator

from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import Hand, parse_hand, show
from pokergrade.poker.oracle import Oracle
from pokergrade.poker.rules import Rules
from pokergrade.rubric.section import Mistake, Section, Version, suggest

_WRITTEN = [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]


def _cards(given: Any) -> Hand:
    try:
        return parse_hand(" ".join(map(str, given)) if isinstance(given, list) else str(given))
    except ValueError as error:
        raise Mistake(f"has a hand that cannot be read: {error}") from None


class NamedHand(Section):
    """One hand that every submission is asked about."""

    cards: Annotated[Hand, BeforeValidator(_cards), WithJsonSchema({"anyOf": _WRITTEN})]
    """The cards in the order that they are given, such as `AS 2H 3D 4C 5S`."""
    claimed: str | None = Field(None, alias="is")
    """The hand's category. It is checked against the oracle."""
    name: str | None = None
    """What feedback calls the hand."""

    @model_validator(mode="before")
    @classmethod
    def _bare_cards(cls, given: Any) -> Any:
        return {"cards": given} if isinstance(given, str | list) else given

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [*_WRITTEN, handler(schema)]}

    def under(self, oracle: Oracle) -> "NamedHand":
        """A built-in hand, without a category and a name that other rules make untrue."""
        if self.claimed == oracle.category_of(self.cards).id:
            return self
        return self.model_copy(update={"claimed": None, "name": None})

    def confirm(self, oracle: Oracle, *place: str | int) -> None:
        """Refuse a hand that the assignment cannot deal, or that the oracle contradicts."""
        hand, size = f"has the hand {show(self.cards)}", oracle.game.hand_size
        if len(self.cards) != size:
            if len(self.cards) == 1:
                raise Mistake(f"{hand}. Write a whole hand in each item, without commas.", *place)
            raise Mistake(f"{hand}, of {len(self.cards)} cards. Give it {size}.", *place)
        if oracle.game.dealt and len(set(self.cards)) < size:
            raise Mistake(f"{hand}, which holds a card twice. Change one of them.", *place)
        if self.claimed is None:
            return
        claimed = self.claimed.lower().replace(" ", "_")
        if claimed not in (known := [category.id for category in oracle.game.categories]):
            cure = suggest(claimed, known)
            raise Mistake(f"{hand} with the unknown category `{self.claimed}`. {cure}", *place)
        actual = oracle.category_of(self.cards)
        if claimed not in (actual.id, oracle.with_royal.category_of(self.cards).id):
            raise Mistake(
                f"{hand} as `{self.claimed}`, but that hand is {actual.phrase}. "
                f"Write `is: {actual.id}`, or change the cards.",
                *place,
            )


class HandFile(Section):
    """A file of named hands."""

    version: Version = Field(1, alias="schema")
    assignment: Assignment
    hands: tuple[NamedHand, ...]

    @model_validator(mode="after")
    def _confirm_hands(self, info: ValidationInfo) -> "HandFile":
        """The context is the `Rules` of the rubric that names the file."""
        oracle = Oracle(self.assignment.game, info.context or Rules())
        for index, hand in enumerate(self.hands):
            hand.confirm(oracle, "hands", index)
        return self
