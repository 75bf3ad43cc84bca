"""What a picture shows: words, their places and their links."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats
from w2v.errors import InputError, option
from w2v.transform.translation.translator import Translator
from w2v.vectors.vectors import Vectors

MOST_WORDS = 500


@dataclass(frozen=True)
class Point:
    word: str
    group: int  # points of a group share a colour
    is_asked: bool  # named by the user, rather than found
    is_target: bool  # a word of the second language


@dataclass
class Scene:
    points: list[Point] = field(default_factory=list)
    vectors: list[Floats] = field(default_factory=list)
    arrows: list[tuple[int, int]] = field(default_factory=list)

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

    def places(self) -> NDArray[np.float64]:
        """The points along their first two principal components."""
        if len(self.points) < 2:
            raise InputError(f"a picture needs at least two words; name more, or add {option('neighbours')}")
        centred = np.array(self.vectors, np.float64) - np.mean(self.vectors, axis=0)
        # A column of zeros gives vectors of size 1 a second component.
        u, singular_values, _ = np.linalg.svd(np.pad(centred, [(0, 0), (0, 1)]), full_matrices=False)
        places: NDArray[np.float64] = u[:, :2] * singular_values[:2]
        return places * np.where(places[0] > 0, -1, 1)  # an axis has no direction of its own


def compose(
    space: Vectors | Translator, words: Iterable[str], pairs: Iterable[tuple[str, str]], neighbours: int
) -> Scene:
    scene = Scene()
    translator = space if isinstance(space, Translator) else None
    source = space.source if isinstance(space, Translator) else space
    source_terms = source.terms()
    target_terms = translator.target.terms() if translator else source_terms

    def add(word: str, group: int, *, is_asked: bool, is_target: bool = False) -> int:
        terms = target_terms if is_target else source_terms
        if translator is None:
            number = terms.require(word)
            [vector] = terms[np.array([number])].normalised()
        else:
            number, maps = terms.require_row(word), translator.fitted.maps
            [vector] = (maps.target if is_target else maps.source)[[number]].normalised()
        return scene.add(Point(terms.word(number), group, is_asked, is_target), vector)

    # The starts and the ends of arrows are groups 0 and 1. A word that brings others along has its own.
    for first, second in pairs:
        start = add(first, 0, is_asked=True)
        end = add(second, 1, is_asked=True, is_target=translator is not None)
        scene.arrows.append((start, end))
    free_group = 2 if scene.arrows else 0
    for group, word in enumerate([words] if isinstance(words, str) else words, free_group):
        add(word, group if neighbours or translator else free_group, is_asked=True)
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
