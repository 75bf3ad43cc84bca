"""What a picture shows: words, their places and their links."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from w2v.errors import InputError
from w2v.transform.translation.translator import Translator
from w2v.vectors.storage.table import Floats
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
            raise InputError("a picture needs at least two words; name more, or add --neighbours")
        centred = np.array(self.vectors, np.float64) - np.mean(self.vectors, axis=0)
        u, lengths, _ = np.linalg.svd(np.pad(centred, [(0, 0), (0, 1)]), full_matrices=False)
        places: NDArray[np.float64] = u[:, :2] * lengths[:2]
        return places * np.where(places[0] > 0, -1, 1)  # an axis has no direction of its own


def compose(
    space: Vectors | Translator, words: Iterable[str], pairs: Iterable[tuple[str, str]], neighbours: int
) -> Scene:
    scene = Scene()
    translator = space if isinstance(space, Translator) else None
    source = space.source if isinstance(space, Translator) else space
    terms = source.terms()

    def add(word: str, group: int, is_asked: bool, is_target: bool = False) -> int:
        if translator is None:
            number = terms.require(word)
            word, table = terms.word(number), terms[np.array([number])]
            return scene.add(Point(word, group, is_asked, is_target), table.normalised()[0])
        vectors = translator.target if is_target else source
        row, mapped = vectors.lookup.require(word), translator.fitted.maps[is_target]
        return scene.add(Point(vectors.words[row], group, is_asked, is_target), mapped[[row]].normalised()[0])

    for first, second in pairs:
        scene.arrows.append((add(first, 0, True), add(second, 1, True, translator is not None)))
    for group, word in enumerate(words, 2 * bool(scene.arrows)):
        add(word, group if neighbours or translator else 2 * bool(scene.arrows), True)
    asked = [point for point in scene.points if not point.is_target]
    if neighbours:
        for point, found in zip(
            asked, source.nearest([point.word for point in asked], neighbours), strict=True
        ):
            for word, _ in found:
                add(word, point.group, False)
    if translator:
        paired = {scene.points[start].word for start, _ in scene.arrows}
        asked = [point for point in asked if neighbours or point.word not in paired]
        for point, best in zip(
            asked, translator.translate([point.word for point in asked], 1 + neighbours), strict=True
        ):
            for translation in best:
                add(translation.word, point.group, False, True)
    return scene
