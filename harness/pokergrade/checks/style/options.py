"""The checks of style, each with its options."""

from pydantic import Field

from pokergrade.rubric.section import Listed, Section


class AuthorOptions(Section):
    """The options of the check of the author's name."""

    every_file: bool = True
    """Whether each file needs the name. Otherwise one file is enough."""
    labels: Listed = ()
    """More words that introduce a name, as `Author` does."""


class DescriptionOptions(Section):
    """The options of the check of the description."""

    words: int = Field(default=4, ge=1)
    """The fewest words that make a description."""
    every_file: bool = False
    """Whether each file needs a description. Otherwise one file is enough."""
    informative: bool = False
    """Whether a description that says nothing, such as `this is my code`, counts as none."""


class FunctionCommentOptions(Section):
    """The options of the check that each function has a comment."""

    words: int = Field(default=1, ge=1)
    """The fewest words that make a comment."""
    tests: bool = False
    """Whether test functions, and the other functions of a test file, need a comment."""
    main: bool = False
    """Whether `main` needs a comment of its own in a file that opens with a description."""
    exempt: Listed = ()
    """The names of functions that need no comment."""
    at_definition: bool = False
    """Whether a comment on the function's declaration, or on its class, is not enough."""
    informative: bool = False
    """Whether filler, the name again and one text on many functions count as no comment."""


class CommentOptions(Section):
    """The options of the check that a program is sensibly commented."""

    own_comment: bool = True
    """Whether at least one comment must be the student's own, and not the starter's."""
    lines_per_comment: int = Field(default=40, ge=0)
    """Each so many lines of code need a comment below the opening one. 0 switches this off."""
    enough: int = Field(default=3, ge=1)
    """So many comments are enough for a program of any length."""
    informative: bool = False
    """Whether comments that say nothing, such as `code` and `if statement`, are not counted."""


class NameOptions(Section):
    """The options of the check of names."""

    short_scope: int = Field(default=25, ge=0)
    """The most lines over which a one-letter name may be used. 0 switches this off."""
    meaningless: bool = True
    """Whether names such as `foo` and `stuff` cost points."""
    informative: bool = False
    """Whether names such as `aa`, `qwe` and `doIt` cost points, as do mostly one-letter names."""
    capital_classes: bool = True
    """Whether a class's name must begin with a capital."""
    consistent_case: bool = True
    """Whether a plain mixture of snake_case and camelCase costs points."""
    allowed: Listed = ()
    """Names that are always accepted."""


class LayoutOptions(Section):
    """The options of the check of indentation and spacing."""

    indentation: bool = True
    """Whether the blocks of a file must be indented alike."""
    indent_width: int = Field(default=0, ge=0, le=16)
    """The columns that each level must be indented by. 0 accepts any width."""
    spacing: bool = True
    """Whether assignments, and comparisons, must be spaced alike within a file."""
    spaced_operators: bool = False
    """Whether `spacing` also insists on `x = 1` over `x=1`."""
    statements_per_line: int = Field(default=4, ge=0)
    """The most statements on one line. 0 switches this off."""
    longest_line: int = Field(default=0, ge=0)
    """The most characters on one line. 0 switches this off."""
    longest_function: int = Field(default=0, ge=0)
    """The most statements in one function, tests aside. 0 switches this off."""
    pasted_statements: int = Field(default=0, ge=0, le=100)
    """So many statements in a row may not be repeated in a file. 0 switches this off."""
    forgiven: int = Field(default=0, ge=0)
    """So many slips in a submission are only noted, if there are no more."""
