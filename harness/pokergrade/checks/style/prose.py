"""Tells what a comment says: an explanation, a person's name, or neither."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pokergrade.checks.style.facts import CommentLine


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COURSE = _words("""
    assignment homework hw lab project proj exercise section course semester term due date
    cs csc csci cse cis cmsc comp ece eecs fall spring winter autumn version university college
    january february march july september october november december feb apr jul aug sep sept
    oct nov dec monday tuesday wednesday thursday friday saturday sunday py cpp
    computer science programming intro introduction author name file id
""")
"""They say where and when the work was done, and nothing of what it does."""

_ORDINARY = _COURSE | _words("""
    a an the this that these of for and or to in on with from is are it its my our your all each
    poker card cards deck decks hand hands pokerhand game games player players playing dealer
    deal deals dealing shuffle shuffles rank ranks suit suits ace queen clubs diamonds hearts
    spades royal straight flush full house pair kind high low one two three four five bad illegal
    texas visual studio code python class classes program programs main
    test tests testing unit driver module header source implementation definition definitions
    function functions method methods helper helpers constant constants global variables library
    libraries standard import imports include includes input output random number numbers value
    description purpose summary problem solution final simple simulator evaluator classifier
    rights reserved license public private user here goes todo tbd first last student insert
    enter put write add set up get used uses using not no do edit data structures object oriented
""")
"""A name is not made of these alone."""

_FILLER = _words("""
    a an the this that these it its is are was be my our i we s of for and or to in on with here
    there some another more next just very really important good useful needed what should
    do does doing did done work works stuff thing things something whatever etc ok okay
    function functions func fn def method methods helper code comment comments docstring
    documentation description file program class statement statements line lines block part step
    variable variables var if else elif while loop loops return returns print cout called named
    define defines definition blah bla foo bar baz lorem ipsum dolor sit amet idk lol text goes
    magic job see above below self explanatory obvious note hmm hi hello supposed says need
""")
"""They could be said of any code."""

_NOISE = re.compile(r"asd[a-z]*|qwer[a-z]*|([a-z])\1\1+")
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")

_ALSO_NAMES = _words("An Do House Low")
"""Ordinary words that are names too, when they have a capital."""

_PARTICLES = _words("van von der den de del della di da dos du la le al el bin binti ibn ter y")
"""They stand in lower case inside a name."""

_CODE = re.compile(
    r"#?include\s*[<\"]|using namespace \w+;|import [\w.]+$|from [\w.]+ import "
    r"|(?:def|class) \w+[(:].*:$|(?:if|elif|while|for)\b.*(?:[=<>(\[.]| in ).*:$"
    r"|(?:else|try|except\b.*):$|pass$|raise [A-Z]\w+|return (?:True|False|None|-?\d+)$"
    r"|return .*(?:[=<>\[]|\w\()|return \w+\.\w|(?:if|for|while|switch)\s*\("
    r"|[A-Za-z_][\w.\[\]]*\s*[-+*/%]?=[^=]|[\w.:]+\(.*\)$"
    r"|(?:std::)?(?:cout|cin)\s*[<>]|.*[{};]$"
)
_STRING = re.compile(r"\"[^\"]*\"|(?<!\w)'[^']*'")
_KEYWORD = re.compile(
    r"\b(?:if|else|elif|for|in|not|and|or|is|return|const|int|bool|void|static|unsigned|using"
    r"|import|from|as|while|new|def|class|raise|except|namespace|lambda)\b"
)
_SENTENCE = re.compile(r"(?<![\w.])[^\W\d_]+,? [^\W\d_]+,? [^\W\d_]+(?![\w(\[])")
_PHRASE = re.compile(r"[^\W\d_] [^\W\d_]")
_ARTICLE = re.compile(r"\b(?:an?|the|of) [a-z]{2}")
_REMINDER = re.compile(
    r"(?:todo|to do(?=:)|fixme|xxx|tbd)\b\W*(?:(?:\S+\s*){0,1}$|(?:\S+\s+){1,2}\S+$"
    r"|(?:describe|write|add|implement|fix|finish|explain|put|fill|remove|comment|document)\b)"
    r"|\W*(?:(?:put|add|insert|write) )?(?:(?:your|a|the) )?(?:description|comment|code|name)s?"
    r"(?: goes)? here\W*$|\W*(?:description|purpose|summary)\W*$",
    re.I,
)
_FOR_TOOLS = re.compile(
    r"usr/bin|bin/|(?:en)?coding[:=]|vim?:|noqa|type: ?ignore|pylint:|pragma\b|fmt:|NOLINT|%%"
    r"|In ?\[|end(?: of)? \w+$|namespace$"
)
_DETAIL = re.compile(
    r"@?(?:author|name|student(?: \w+)?|(?:due )?date|due|course|section|instructor|professor"
    r"|teacher|e-?mail|id|version|created(?: on)?|(?:last )?(?:modified|updated))\s*:",
    re.I,
)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|[^\W\d_][^\s\d/-]*")
_LONGEST = 300

_LABELS = (
    r"authors?(?:\(s\))?|(?:(?:author|student|my|full|your|first|last)(?:'?s)? )?names?(?:\(s\))?"
    r"|students?|programmers?|developers?|coder|creator|owner|auteur|autora?|nombre|nome?"
    r"|автор|имя|作者|姓名|名前|이름|작성자"
)
_SIGNED = (
    r"(?:(?:written|created|made|coded|programmed|submitted|completed|developed|authored) )?by"
    r"|my name is|copyright|©"
)
_PLACEHOLDER = re.compile(
    r"\b(?:(?:put|insert|enter|write|type|add) )?(?:your|student|my|full)[ _]?(?:full )?name"
    r"(?:[ _]goes)?(?:[ _]?here)?\b|\b(?:first ?(?:name)? last ?(?:name)?|name here|x{3,}|n/a"
    r"|fisher\W+yates(?: \w+)?|monte carlo|(?:todo|fixme)\b(?:.*name.*|\W*(?-i:[a-z]).*)?"
    r"|tbd|unknown|anonymous|none|nobody|someone|me|fill (?:this )?in)(?!\w)",
    re.I,
)
_SOMEONE_ELSE = re.compile(
    r"\W*(?:instructor|prof|professor|teacher|lecturer|dr|ta|course|class|school|title|program"
    r"|project|assignment|description|purpose)\s*[:.]|\W*prof(?:essor)?\b",
    re.I,
)
_BREAK = re.compile(r"[,;|()<>\[\]]|\s[-–—/]+\s|\s\s+|\t|(?<=\w{3})\.\s")
_FILE = re.compile(r"\b\w+\.(?:py|cpp|cc|h|hpp)\b", re.I)
_EMAIL = re.compile(r"\w@\w+\.\w")
_NAME_WORD = re.compile(r"[^\W\d_][^\s\d_,.;:()<>\[\]|/\"]*")


def words_in(comments: Iterable[CommentLine]) -> list[str]:
    """Code, reminders, signatures and directions to tools have none."""
    return [word for text in _explanations(comments) for word in _WORD.findall(text)]


def describing_words(comments: Iterable[CommentLine]) -> list[str]:
    """The same for an opening comment, where the name, course and date have none either."""
    parts = (part for text in _explanations(comments, signed=True) for part in _phrases(text))
    said = (part for part in parts if not (_DETAIL.match(part) or _is_signature(part)))
    words = (word for part in said for word in _WORD.findall(part))
    return [word for word in words if word.lower().strip(":.") not in _COURSE]


def prose_of(comments: Iterable[CommentLine]) -> str:
    """As one text, without code, reminders, signatures and directions to tools."""
    return " ".join(text for text in _explanations(comments) if _WORD.search(text))


def gist(text: str) -> list[str]:
    """Its words and numbers without filler. A closing number, as in `step 2`, is filler too."""
    parts = _parts(text)
    parts = parts[:-1] if parts and parts[-1].isdigit() else parts
    return [part for part in parts if part not in _FILLER and not _NOISE.fullmatch(part)]


def only_names(text: str, owner: str, name: str) -> bool:
    """Whether a text is a function's name again: `is flush`, `flush` or `the isFlush function`."""
    split = gist if re.search(r"\b(?:function|method)\b", text, re.I) else _parts
    names = (name, f"{owner} {name}", re.sub(r"^(?:is|has)(?![a-z])", "", name))
    return "".join(split(text)) in {"".join(split(each)) for each in names} - {""}


def _parts(text: str) -> list[str]:
    """In lower case, with a name such as `isFlush` taken apart."""
    return [part.lower() for part in _BETWEEN_WORDS.split(text) if part]


def _is_signature(phrase: str) -> bool:
    return len(phrase.split()) <= 6 and credits_someone(phrase)


def _explanations(comments: Iterable[CommentLine], *, signed: bool = False) -> Iterable[str]:
    for text in (comment.text[:_LONGEST] for comment in comments):
        empty = _REMINDER.match(text) or _FOR_TOOLS.match(text) or _is_code(text)
        if not empty and (signed or not _DETAIL.match(text)):
            yield text


def _is_code(text: str) -> bool:
    """Shaped like a statement, and without a run of plain words."""
    if not _CODE.match(text):
        return False
    plain = _KEYWORD.sub("?", _STRING.sub("?", text))
    # A C++ declaration puts two words side by side, which no other code does.
    run = _SENTENCE if text[-1] in ";{}" else _PHRASE
    return not (run.search(plain) or _ARTICLE.search(plain))


def _phrases(text: str) -> list[str]:
    """The parts of a line such as `Ada Quill, CS 101 - 3 May`, without any file's name."""
    return [part.strip() for part in _BREAK.split(_FILE.sub("", text[:_LONGEST])) if part.strip()]


def credits_someone(text: str, labels: Sequence[str] = ()) -> bool:
    """Whether a line gives its author's name, with a label or without."""
    label = "|".join([_LABELS, *(re.escape(each.rstrip(": ")) for each in labels if each)])
    text = text[:_LONGEST]
    labelled = re.search(rf"(?:^|[,;|(.@\d-]\s*|\s\s)(?:{label})\s*[:：=–—-]+(.*)", text, re.I)
    labelled = labelled or re.search(r"(?:^|[@\s](?=author:))authors?\b:?(.*)", text, re.I)
    labelled = labelled or re.search(r"[@\\]authors?\b(.*)", text, re.I)
    if labelled and _could_be_a_name(labelled[1]):
        return True
    if signed := re.search(rf"(?<!\w)(?:{_SIGNED})(?!\w):?(.*)", text, re.I):
        rest = signed[1].strip()
        alone = signed[0][:2].lower() != "by" or (not signed.start() and len(rest.split()) <= 3)
        if (alone or rest[:1].isupper()) and _could_be_a_name(" ".join(rest.split()[:3])):
            return True
    parts = _phrases(_PLACEHOLDER.sub("", text))
    others = [part for part in parts if _SOMEONE_ELSE.match(part)]
    own = [half for part in parts if part not in others for half in _halves(part)]
    # "Quill, Ada" is one name, though it is two phrases.
    whole = not others and len(parts) == 2 and _is_bare_name(" ".join(parts), False)
    return whole or any(_is_bare_name(part, len(parts) == 1 or part == parts[0]) for part in own)


def _halves(phrase: str) -> tuple[str, str]:
    return phrase, phrase.partition(": ")[0]


def _could_be_a_name(text: str) -> bool:
    first = next(iter(_phrases(_PLACEHOLDER.sub("?", text))), "")
    first = re.sub(r"\w+:.*", "", first)
    return any(
        word in _ALSO_NAMES or word.lower() not in _ORDINARY for word in _NAME_WORD.findall(first)
    )


def _is_bare_name(phrase: str, leads: bool) -> bool:
    if _EMAIL.search(phrase):
        return True
    words = [word for word in _NAME_WORD.findall(phrase) if word not in _PARTICLES | _COURSE]
    unusual = [not _ORDINARY.intersection(word.lower().split("-")) for word in words]
    if not 0 < len(words) <= 8:
        return False
    if all(word.lower() == word.upper() for word in words):  # A script without capitals.
        return len(words[0]) in (2, 3, 4) if len(words) == 1 else len(words) <= 4
    if all(word[0].isupper() for word in words):
        doubtful = len(words) == 2 and any(unusual) and {"A", *_ALSO_NAMES} & set(words)
        return bool(doubtful) or any(one and other for one, other in pairwise(unusual))
    plain = re.fullmatch(r"[^\W\d_]+(?:[ '-][^\W\d_]+)+", phrase) and phrase.islower()
    return bool(leads and plain and len(words) in (2, 3) and all(unusual))
