"""What every part of a result has in common."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

from pokergrade.result.text import visible

Text = Annotated[
    str, BeforeValidator(lambda text: visible(text) if isinstance(text, str) else text)
]
"""Any string that may hold something a student wrote. It is shown exactly as it is."""
Prose = Text
"""Our own sentences, in which `backticks` mark code."""


class Record(BaseModel):
    """A part of a result."""

    model_config = ConfigDict(frozen=True, populate_by_name=True)
