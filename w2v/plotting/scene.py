"""What a picture shows: words, their places and their links."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from w2v.arrays import Doubles, Floats
from w2v.errors import InputError, W2VWarning, option
from w2v.io.inputs import listed
from w2v.transform.translation.translator import Translator
from w2v.vectors.search.terms import Terms
from w2v.vectors.storage.table import normalise_rows
from w2v.vectors.vectors import Vectors

if TYPE_CHECKING:
    from w2v.transform.comparison.compare import Comparison

MOST_WORDS = 500
COLOURS = 10  # in matplotlib's cycle; further groups use them again
MOST_NAMED = 3  # groups in one entry of the legend


@dataclass(frozen=True)
class Point:
    word: str
    group: int | None  # points of a group share a colour; None is grey
    is_asked: bool  # named by the user, rather than found
    is_target: bool  # a word of the second language, or of a comparison's second side


class Key(NamedTuple):
    """An entry of the legend."""

    label: str
    group: int | None
    is_target: bool = False


@dataclass
class Scene:
    points: list[Point] = field(default_factory=list)
    vectors: list[Floats] = field(default_factory=list)
    arrows: list[tuple[int, int]] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)

    def add(self, point: Point, vector: Floats) -> int:
        """The point's number. A word is drawn once, as it was first added."""
        for number, known in enumerate(self.points):
            if (known.word, known.is_target) == (point.word, point.is_target):
                return number
        if len(self.points) == MOST_WORDS:
            raise InputError(f"a picture holds at most {MOST_WORDS} words")
        self.points.append(point)
        self.vectors.append(vector)
        return len(self.points) - 1

    def places(self) -> Doubles:
        """The points along their first two principal components."""
        u, singular_values, _ = np.linalg.svd(self._centred(), full_matrices=False)
        places: Doubles = u[:, :2] * singular_values[:2]
        return places * np.where(places[0] > 0, -1, 1)  # an axis has no direction of its own

    def explained_variance(self) -> Doubles:
        """The share of the points' variance that lies along each of those two."""
        return np.asarray(np.sum(self.places() ** 2, axis=0) / (np.sum(self._centred() ** 2) or 1))

    def _centred(self) -> Doubles:
        if len(self.points) < 2:
            raise InputError(f"a picture needs at least two words; name more, or add {option('neighbours')}")
        centred = np.array(self.vectors, np.float64) - np.mean(self.vectors, axis=0)
        return np.pad(centred, [(0, 0), (0, 1)])  # so that vectors of size 1 have a second component


def compose(
    space: Vectors | Translator, words: Iterable[str], pairs: Iterable[tuple[str, str]], neighbours: int
) -> Scene:
    scene = Scene()
    translator = space if isinstance(space, Translator) else None
    source = space.source if isinstance(space, Translator) else space
    source_terms = source.terms()
    target_terms = translator.target.terms() if translator else source_terms

    def add(word: str, group: int | None, *, is_asked: bool, is_target: bool = False) -> int:
        terms = target_terms if is_target else source_terms
        if translator is None:
            number = terms.require(word)
            [vector] = terms[np.array([number])].normalised()
        else:
            number, maps = terms.require_row(word), translator.fitted.maps
            [vector] = (maps.target if is_target else maps.source)[[number]].normalised()
        return scene.add(Point(terms.word(number), group, is_asked, is_target), vector)

    # The starts and the ends of arrows are groups 0 and 1. A word that brings others along has its own.
    for first, second in _known(list(pairs), source_terms, target_terms, uses_subwords=not translator):
        start = add(first, 0, is_asked=True)
        end = add(second, 1, is_asked=True, is_target=translator is not None)
        scene.arrows.append((start, end))
    free_group = 2 if scene.arrows else 0
    for group, word in enumerate([words] if isinstance(words, str) else words, free_group):
        add(word, group if neighbours or translator else free_group, is_asked=True)
    names = {0: "first of a pair", 1: "second of a pair"} if scene.arrows else {}
    for point in scene.points:
        if point.group is not None:
            names.setdefault(point.group, point.word if neighbours or translator else "other words")
    scene.legend = _colour_keys(names)
    if translator:
        scene.legend += [Key("source language", None), Key("target language", None, is_target=True)]
    source_terms.report_case_matches()
    target_terms.report_case_matches()

    asked = [point for point in scene.points if not point.is_target]
    if neighbours:
        nearest = source.nearest([point.word for point in asked], neighbours)
        for point, found in zip(asked, nearest, strict=True):
            for neighbour in found:
                add(neighbour.word, point.group, is_asked=False)
    if translator:
        paired = {scene.points[start].word for start, _ in scene.arrows}
        asked = [point for point in asked if neighbours or point.word not in paired]
        translations = translator.translate([point.word for point in asked], 1 + neighbours)
        for point, best in zip(asked, translations, strict=True):
            for translation in best:
                add(translation.word, point.group, is_asked=False, is_target=True)
    return scene


def _known(
    pairs: list[tuple[str, str]], source: Terms, target: Terms, uses_subwords: bool
) -> list[tuple[str, str]]:
    """A list of pairs is seldom made for these vectors, so those with an unknown word only get a warning."""
    find = Terms.find if uses_subwords else Terms.find_row
    is_known = [min(find(source, first), find(target, second)) >= 0 for first, second in pairs]
    if not any(is_known):
        return pairs  # drawing the first says which of its words is unknown
    if lacking := ["/".join(pair) for pair, known in zip(pairs, is_known, strict=True) if not known]:
        message = f"the picture leaves out the pairs with an unknown word: {listed(lacking)}"
        warnings.warn(message, W2VWarning, stacklevel=4)
    return list(compress(pairs, is_known))


def _colour_keys(names: dict[int, str]) -> list[Key]:
    """An entry for each colour, with the names of its groups. A single colour means nothing."""
    by_colour: dict[int, list[str]] = {}
    for group, name in names.items():
        by_colour.setdefault(group % COLOURS, []).append(name)
    keys = [
        Key(", ".join(sharing if len(sharing) <= MOST_NAMED else [*sharing[:MOST_NAMED], "…"]), colour)
        for colour, sharing in by_colour.items()
    ]
    return keys if len(keys) > 1 else []


def compose_change(
    comparison: "Comparison", words: Iterable[str], neighbours: int, names: tuple[str, str]
) -> Scene:
    """An arrow from each word on side A to itself on side B. A neighbour on both sides is drawn once,
    midway between its two places."""
    changes = comparison.changes(words, neighbours=neighbours)
    a, b, (name_a, name_b) = comparison.a, comparison.b, names
    scene = Scene(legend=[Key(f"in {name_a}", 0), Key(f"in {name_b}", 1, is_target=True)])

    def add(word: str, group: int | None, vector: Floats, *, is_asked: bool = False) -> int:
        return scene.add(Point(word, group, is_asked, is_target=group == 1), normalise_rows(vector[None])[0])

    for word in dict.fromkeys(change.word for change in changes):
        scene.arrows.append((add(word, 0, a[word], is_asked=True), add(word, 1, b[word], is_asked=True)))
    near_a = [neighbour.word for change in changes for neighbour in change.neighbours_a]
    near_b = [neighbour.word for change in changes for neighbour in change.neighbours_b]
    for word in near_a + near_b:
        if word not in near_b:
            add(word, 0, a[word])
        elif word not in near_a:
            add(word, 1, b[word])
        else:
            add(word, None, a[word] + b[word])
    if any(point.group is None for point in scene.points):
        scene.legend.append(Key("a neighbour in both", None))
    return scene
