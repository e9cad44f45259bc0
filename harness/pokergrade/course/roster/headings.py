"""Tells what a column of a roster holds, from its heading."""

import re
from enum import Enum

from pokergrade.course.roster.people import squashed


class Kind(Enum):
    """What a column holds."""

    DOWNLOAD = "download"
    NUMBER = "number"
    LOGIN = "login"
    GITHUB = "github"
    EMAIL = "email"
    NAME = "name"
    FIRST = "first"
    LAST = "last"
    GROUP = "group"
    SUBMITTED = "submitted"
    OTHER = "other"
    """Known to identify nobody."""


IDS = (Kind.DOWNLOAD, Kind.NUMBER, Kind.LOGIN, Kind.GITHUB, Kind.EMAIL)
NAMES = (Kind.NAME, Kind.FIRST, Kind.LAST)

_HEADINGS = {
    Kind.DOWNLOAD: "downloadid|submissionfolder|folder(name)?",
    Kind.NUMBER: "(sis|canvas|integration|orgdefined|university|campus|roster|school|participant)?"
    "(user)?(ids?|identifier)|idnumber|sid|uid|uin|number|matri[ck]\\w*|(candidate|roll|reg"
    "|registration)(no|number)|numeroetudiant|numerodidentification|idnummer|identifiant",
    Kind.LOGIN: "(sis)?login(id|name)?|user(name)?|netid|account|benutzername|anmeldename",
    Kind.GITHUB: "github(user(name)?|login|id|handle|account)?",
    Kind.EMAIL: "(school|university|campus)?e?mail(address|adresse)?|adresse(de)?(courriel|e?mail)"
    "|courriel|(direccionde)?correo(electronico)?",
    Kind.NAME: "(full|display|sortable)?names?|students?|learner|pupil|last(name)?first(name)?"
    "|nomcomplet|vollstandigername|nombrecompleto|nomecompleto|volledigenaam|naam",
    Kind.FIRST: "(first|given|fore)names?|first|vorname|prenom|nombre|nome|voornaam",
    Kind.LAST: "(last|family|sur)names?|last|nachname|nom(defamille)?|apellidos?|cognome"
    "|sobrenome|achternaam",
    Kind.GROUP: "(project)?(group|team)s?(name)?|gruppen?|groupes?|grupos?|gruppo|groep",
    Kind.SUBMITTED: "lastmodifiedsubmission|submissiontime(stamp)?|submitted(at|on)?",
    Kind.OTHER: "sections?|status|grade|score|marks?|points|notes?|comments?|role|no|row|seat|year"
    "|endoflineindicator|submissionid|rootaccount",
}
_PATTERNS = {kind: re.compile(f"(?:students?)?(?:{names})") for kind, names in _HEADINGS.items()}
_NUMBER = re.compile(r"student\W*(no|nr|num|#)\W*", re.IGNORECASE)


def kind_of(heading: str) -> Kind | None:
    """Letter case, spaces and punctuation make no difference."""
    if _NUMBER.fullmatch(heading := heading.strip()[:100]):
        return Kind.NUMBER
    # `Email (required)`, but not `Name (4021)`, which is an assignment in Canvas.
    for key in (squashed(heading), squashed(re.sub(r"\(\D*\)$", "", heading))):
        for kind, pattern in _PATTERNS.items():
            if pattern.fullmatch(key):
                return kind
    return None
