"""The names that people give to the columns of a table of words."""

import re
from enum import Enum, auto

LANGUAGES = (
    "ar|bg|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|arabic|chinese|"
    "czech|danish|dutch|english|finnish|french|german|greek|hebrew|hindi|italian|japanese|korean|persian|"
    "polish|portuguese|russian|spanish|swedish|turkish|ukrainian|vietnamese"
)
SECOND_WORDS = "target|tgt|trg|translation|synonym|antonym|related|second"
WORDS = f"word|term|token|item|source|src|first|{SECOND_WORDS}"


class Heading(Enum):
    WORD = auto()
    RATING = auto()
    ID = auto()
    TAG = auto()


PATTERNS = {
    Heading.WORD: re.compile(rf"(({WORDS})s? ?)+(id ?)?(\d+|[ab])?|w[12]|({LANGUAGES})( word)?"),
    Heading.RATING: re.compile(r"(.* )?(score|rating|sim|similarity|relatedness|mean|gold|weight|simlex\d*)"),
    Heading.ID: re.compile(r"|#|(pair |row )?(id|idx|index|no|nr|number)|row|unnamed \d+|level \d+"),
    Heading.TAG: re.compile(r"u?pos( tag)?|part of speech|tag|type|category|relation|split|notes?|comments?"),
}
SECOND = re.compile(rf"({SECOND_WORDS}).*|.*(2| b|wordb)")
PART_OF_SPEECH = re.compile(r"(?i)[nvajr]|noun|verb|adj|adjective|adv|adverb|propn|pron|nn|vb|jj|rb")


def heading(name: str) -> Heading | None:
    """What a column of this name holds, if the name is a usual one."""
    plain = _plain(name)
    return next((kind for kind, pattern in PATTERNS.items() if pattern.fullmatch(plain)), None)


def names_second_word(name: str) -> bool:
    return bool(SECOND.fullmatch(_plain(name)))


def are_default_names(names: list[str]) -> bool:
    """As pandas (0, 1, 2) and R (V1, V2, V3) write for columns without names."""
    named = names[1:] if names[0] == "" else names
    columns = range(len(named))
    return len(named) > 1 and named in ([str(at) for at in columns], [f"V{at + 1}" for at in columns])


def _plain(name: str) -> str:
    """Lower case and without punctuation: "human mean" for "Human (mean)"."""
    return " ".join(re.findall(r"[^\W_]+", name.lower())) or name
