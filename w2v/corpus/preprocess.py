"""What the settings do to text before it is split at spaces."""

from collections.abc import Callable
from functools import cache

from w2v.corpus.normalise import Normaliser
from w2v.corpus.options import TokenOptions
from w2v.errors import SettingError, option
from w2v.extras import require_extra

Preprocess = Callable[[bytes | bytearray | memoryview], memoryview]


@cache
def normaliser(lowercase: bool, strip_punctuation: bool) -> Normaliser:
    """Its table takes as long to make as hundreds of sentences take to embed."""
    return Normaliser(lowercase, strip_punctuation)


def preprocessor(options: TokenOptions) -> Preprocess:
    """A function from UTF-8 to UTF-8 that keeps the line ends. Threads may share it."""
    language = options.language or ""
    if language and not (options.lowercase or options.segment):
        raise SettingError(
            f"{option('language')} needs {option('lowercase', True)} or {option('segment', True)}"
        )
    steps: list[Preprocess] = []
    if options.segment or language:
        require_extra("icu4py", "icu", option("segment" if options.segment else "language"))
        from w2v.corpus.icu import address_of
        from w2v.corpus.segment import LowerCaser, Segmenter

        if options.segment:
            steps.append(Segmenter(address_of, language))
        if options.lowercase and language:
            steps.append(LowerCaser(address_of, language))
    lowercase = options.lowercase and not language
    if lowercase or options.strip_punctuation:
        steps.append(normaliser(lowercase, options.strip_punctuation))

    def preprocess(text: bytes | bytearray | memoryview) -> memoryview:
        for step in steps:
            text = step(text)
        return memoryview(text)

    return preprocess
