"""Every build of the kernel against NumPy."""

import ctypes
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from helpers import ROOT
from w2v import kernel

SHIPPED = [pytest.param(name, marks=pytest.mark.hardware) for name in ("baseline", "avx2", "avx512")]
OTHER_BUILDS = {  # the compiler with its flags, and the emulator
    "16 lanes on any CPU": (["cc", "-DLANES=16", "-Wno-psabi", "-O1"], []),
    "emulated neon": (["aarch64-linux-gnu-gcc", "-static", "-O3", "-ffp-contract=fast"], ["qemu-aarch64"]),
}
SIZES = [1, 3, 16, 17, 50, 100, 301]
STEP_MEAN, STEP_EACH, POOL, SPREAD, EXCHANGE, MERGE, SQUARED_LENGTH, FIRST_ABOVE, FIT = range(9)
DOT, COMBINE, DROP, LOGISTIC_STEPS, HINGE_STEPS, FETCH = range(9, 15)
FREEZES, RANKS, HAS_OFFSETS = 1, 2, 4
DRIVER = [f"-I{ROOT}/csrc", ROOT / "tests/kernel_driver.c"]


def table_of(name):
    """Calls `kernel.active`, which Cython exports in a capsule named by its signature."""
    unpack = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = unpack(("PyCapsule_GetPointer", ctypes.pythonapi))(
        kernel.__pyx_capi__["active"], b"w2v_kernel const *(void)"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("W2V_KERNEL", name)
        return ctypes.c_void_p(ctypes.PYFUNCTYPE(ctypes.c_void_p)(address)())


def shipped(name, folder):
    """The very code that the package runs."""
    name = kernel.USABLE[-1] if name == "baseline" else name  # on Arm it is called neon
    if name not in kernel.USABLE:
        pytest.skip("this CPU cannot run it")
    if not (library := os.environ.get("W2V_TEST_DRIVER")):  # it is built beforehand for a system without `cc`
        library = folder / "driver.so"
        subprocess.run(["cc", "-shared", "-fPIC", *DRIVER, "-o", library], check=True)
    driver, table = ctypes.CDLL(library), table_of(name)

    def run(case):
        buffer = ctypes.create_string_buffer(case)
        driver.run_case(table, buffer)
        return buffer.raw

    yield run


def compiled(name, folder):
    compiler, emulator = OTHER_BUILDS[name]
    sources = [*DRIVER, ROOT / "csrc/kernel.c"]
    subprocess.run([*compiler, "-DKERNEL=tested", *sources, "-o", folder / "driver"], check=True)

    def run(case):
        driver.stdin.write(np.int32(len(case)).tobytes() + case)
        driver.stdin.flush()
        return driver.stdout.read(len(case))

    with subprocess.Popen(
        [*emulator, folder / "driver"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as driver:
        yield run


@pytest.fixture(
    scope="module", params=[*SHIPPED, *(pytest.param(name, marks=pytest.mark.heavy) for name in OTHER_BUILDS)]
)
def call(request, tmp_path_factory):
    def call(job, matrix, size, first, second=(), numbers=(), values=()):
        head = np.int32([job, *matrix.shape, size, len(first), len(second), len(numbers), len(values)])
        parts = head, matrix, np.int32(first), np.int32(second), np.int32(numbers), np.float32(values)
        result = run(b"".join(part.tobytes() for part in parts))
        return np.frombuffer(result, np.float32, matrix.size, head.nbytes).reshape(matrix.shape)

    start = compiled if request.param in OTHER_BUILDS else shipped
    for run in start(request.param, tmp_path_factory.mktemp("kernel")):  # noqa: B007 (`call` uses it)
        yield call


def random_matrix(size, scale=1.0):
    """Row 0 is left at zero, for the loss."""
    matrix = np.zeros((80, -(-size // 16) * 16), np.float32)
    matrix[1:, :size] = np.random.default_rng(size).normal(0, scale * size**-0.25, (79, size))
    return matrix


def random_examples(random, shapes):
    """(inputs, skipped, rates, outputs, weights) for each shape. Inputs hold the skipped one too."""
    rows = iter(1 + random.permutation(79))
    return [
        (
            np.fromiter(rows, int, inputs + 1),
            random.integers(inputs + 1),
            random.choice([1, 1, 0.5, 0], inputs + 1),
            np.fromiter(rows, int, outputs),
            random.choice([1, -1, -2.5], outputs),
        )
        for inputs, outputs in shapes
    ]


def step(call, job, matrix, size, examples, flags=0, offsets=()):
    inputs, skipped, rates, outputs, weights = zip(*examples, strict=True)
    shapes = np.column_stack([[len(rows) - 1 for rows in inputs], skipped, list(map(len, outputs))])
    numbers, values = [*shapes.ravel(), flags], np.hstack([*rates, *weights, offsets])
    return call(job, matrix, size, np.hstack(inputs), np.hstack(outputs), numbers, values)


def logistic(scores, weights):
    """The loss, and the steps at the driver's learning rate."""
    z = np.sign(weights) * scores
    return np.sum(abs(weights) * np.logaddexp(0, -z)), 0.1 * weights * np.exp(-np.logaddexp(0, z))


def hinge(scores, weights, run=6):
    """Likewise. The first of each run must outscore the others by 1, and its weight is the run's."""
    loss, steps = 0, np.zeros_like(scores)
    for at in range(0, scores.shape[1], run):
        excess = np.maximum(0, 1 - scores[:, [at]] + scores[:, at + 1 : at + run])
        loss += weights[at] * excess.sum()
        steps[:, at + 1 : at + run] = -0.1 * weights[at] * (excess > 0)
        steps[:, at] = -steps[:, at + 1 : at + run].sum(axis=1)
    return loss, steps


SHAPES = [[(m, n)] for m in (1, 2, 3, 7, 16) for n in range(1, 8)] + [
    [(5, 26)],
    [(4, 6), (1, 0), (9, 13), (2, 6)],
]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("scale", "flags"),
    [(1, 0), (8, 0), (1, HAS_OFFSETS), (1, RANKS)],
    ids=["ns", "saturated", "nce", "hinge"],
)
@pytest.mark.parametrize("job", [STEP_MEAN, STEP_EACH])
def test_the_steps(call, size, scale, flags, job):
    random = np.random.default_rng(size)
    for shapes in SHAPES:
        matrix, examples = random_matrix(size, scale), random_examples(random, shapes)
        offsets = [random.normal(size=count) * (flags == HAS_OFFSETS) for _, count in shapes]
        result = step(call, job, matrix, size, examples, flags, np.hstack(offsets))

        expected, total = matrix.astype(np.float64), 0
        for (inputs, skipped, rates, outputs, weights), offset in zip(examples, offsets, strict=True):
            inputs, rates = np.delete(inputs, skipped), np.delete(rates, skipped)[:, None]
            hidden = expected[inputs].mean(axis=0, keepdims=True) if job == STEP_MEAN else expected[inputs]
            scores = hidden @ expected[outputs].T + offset
            loss, steps = hinge(scores, weights) if flags == RANKS else logistic(scores, weights)
            total += loss
            for at in range(0, len(outputs), 6):  # STEP_EACH updates the inputs after each six outputs
                rows, part = outputs[at : at + 6], steps[:, at : at + 6]
                change = part.T @ (hidden if job == STEP_MEAN else expected[inputs])
                expected[inputs] += rates * (part @ expected[rows])
                expected[rows] += change
        np.testing.assert_allclose(result[1:], expected[1:], atol=6e-5 * scale**2)
        assert result[0].sum() == pytest.approx(total, rel=1e-4, abs=1e-3)


@pytest.mark.parametrize("job", [STEP_MEAN, STEP_EACH])
def test_a_recurring_output_gets_every_change(call, job):
    matrix = random_matrix(20)
    once, thrice = (
        step(call, job, matrix, 20, [([1, 1], 1, [1, 1], [2] * n, [1] * n)]) - matrix for n in (1, 3)
    )
    np.testing.assert_allclose(thrice[2], 3 * once[2], atol=1e-6)


@pytest.mark.parametrize("job", [STEP_MEAN, STEP_EACH])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_value_that_is_not_finite_shows_in_the_loss(call, job, value):
    matrix = random_matrix(20)
    matrix[1, 3] = value
    assert not np.isfinite(step(call, job, matrix, 20, [([1, 1], 1, [1, 1], [2], [1])])[0].sum())


@pytest.mark.parametrize("size", SIZES)
def test_pool_and_spread(call, size):
    matrix, rows, rates = random_matrix(size), [3, 9, 3, 4, 5], np.float32([1, 0.5, 2, 0, 3])

    expected = matrix.copy()
    expected[[1, 2]] = matrix[rows].mean(axis=0)
    np.testing.assert_allclose(call(POOL, matrix, size, rows, [1, 2]), expected, atol=1e-6)

    expected = matrix.copy()
    np.add.at(expected, rows, rates[:, None] * (matrix[1] - matrix[2]))
    np.testing.assert_allclose(call(SPREAD, matrix, size, rows, [1, 2], values=rates), expected, atol=1e-5)


@pytest.mark.parametrize("size", SIZES)
def test_frozen_outputs_give_the_inputs_the_same_step(call, size):
    matrix, case = random_matrix(size), ([1, 2, 3], [4, 5, 6])
    free, frozen = (
        call(STEP_MEAN, matrix, size, *case, [2, 1, 3, *more], [1] * 4 + [-1] * 2) for more in ([], [FREEZES])
    )
    np.testing.assert_allclose(frozen[:4], free[:4], atol=1e-6)
    assert (frozen[4:] == matrix[4:]).all() and (free[4:7] != matrix[4:7]).any()


@pytest.mark.parametrize("size", SIZES)
def test_exchange(call, size):
    matrix = random_matrix(size)
    expected = matrix.copy()
    expected[1] += (matrix[2] - matrix[3]) / (1 + 6 * 0.5)
    expected[[2, 3]] = matrix[2] + 0.125 * (expected[1] - matrix[2])
    np.testing.assert_allclose(
        call(EXCHANGE, matrix, size, [1, 2, 3], [], [8], [0.5, 0.125]), expected, atol=1e-6
    )


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize(("least", "gain"), [(1, 1), (0.7, 1), (0, 1), (0, 1.5)])
def test_merge(call, size, count, least, gain):
    matrix, versions = random_matrix(size), 2 + np.arange(count)
    changes = matrix[versions] - matrix[1]  # they agree in part, since each holds -matrix[1]
    by_agreement = min(1, gain * np.sum(changes**2) / np.sum(changes.sum(axis=0) ** 2))
    expected = matrix.copy()
    expected[2] = matrix[1] + max(by_agreement, least) * changes.sum(axis=0)
    result = call(MERGE, matrix, size, versions, [2, 1], values=[least, gain])
    np.testing.assert_allclose(result, expected, atol=1e-5)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("count", [1, 4, 7, 19])
def test_fit(call, size, count):
    random = np.random.default_rng(count)
    matrix = np.pad(random_matrix(size), [(0, 0), (0, 16)])
    matrix[1:, -16:-13] = random.random((79, 3))  # the bias, and the two sums of squares
    words, contexts = 1 + random.permutation(30)[:count], random.permutation(30)[:count]
    targets, weights = random.random((2, count), np.float32)
    cells = np.column_stack([words, contexts, targets.view(np.int32), weights.view(np.int32)]).ravel()
    result = call(FIT, matrix, size, [], [40], cells)

    expected, first, second = matrix.astype(np.float64), matrix[words], matrix[40 + contexts]
    errors = np.sum(first[:, :size] * second[:, :size], axis=1) + first[:, -16] + second[:, -16] - targets
    steps = -0.1 * weights * errors
    for rows, other in ((words, second), (40 + contexts, first)):
        change = steps[:, None] * other[:, :size]
        expected[rows, -15] += np.mean(change**2, axis=1)
        expected[rows, -14] += steps**2
        expected[rows, :size] += change / np.sqrt(1 + expected[rows, -15, None])
        expected[rows, -16] += steps / np.sqrt(1 + expected[rows, -14])
    np.testing.assert_allclose(result[1:], expected[1:], atol=1e-5)
    assert result[0, 0] == pytest.approx(np.sum(weights * errors**2) / 2, rel=1e-4)


@pytest.mark.parametrize("size", SIZES)
def test_squared_length_of_an_unaligned_row(call, size):
    matrix = random_matrix(size + 1)
    expected = np.sum(matrix[1, 1:size] ** 2)
    assert call(SQUARED_LENGTH, matrix, size, [1])[0, 0] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("place", [1, 15, 17, 64, 65, 130, 149, 150])
def test_first_above(call, place):
    matrix = random_matrix(160)
    matrix[1, [0, place, place + 3]] = 10
    assert call(FIRST_ABOVE, matrix, 150, [1])[0, 0] == place


@pytest.mark.parametrize("size", SIZES)
def test_dot_and_combine_and_fetch(call, size):
    matrix = random_matrix(size + 1)
    expected = matrix[1, 1:size] @ matrix[2, : size - 1]
    assert call(DOT, matrix, size, [1, 2])[0, 0] == pytest.approx(expected, abs=1e-5)

    expected = matrix.copy()
    expected[1, :size] = 0.75 * matrix[1, :size] - 3 * matrix[2, :size]
    np.testing.assert_allclose(call(COMBINE, matrix, size, [1, 2], values=[0.75, -3]), expected, atol=1e-6)
    np.testing.assert_array_equal(call(FETCH, matrix, size, [1]), matrix)


@pytest.mark.parametrize("size", SIZES)
def test_every_build_drops_the_same_places(call, size):
    matrix = random_matrix(size + 1)
    bits = 12345 + np.arange(size, dtype=np.uint32) * np.uint32(0x9E3779B9)
    bits = (bits ^ bits >> 16) * np.uint32(0x85EBCA6B)
    bits = (bits ^ bits >> 13) * np.uint32(0xC2B2AE35)
    expected = matrix.copy()
    expected[1, :size] = matrix[2, :size] * (bits / 2**32 >= 0.25) / 0.75
    np.testing.assert_allclose(call(DROP, matrix, size, [1, 2], [], [12345], [0.25]), expected, rtol=1e-6)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("job", [LOGISTIC_STEPS, HINGE_STEPS])
def test_the_losses_of_given_scores(call, size, job):
    matrix, weights = random_matrix(size + 1, scale=4), np.resize([1, -1, -2.5], size)
    scores, expected = matrix[[1], :size].astype(np.float64), matrix.copy()
    loss, expected[1, :size] = (
        hinge(scores, weights, size) if job == HINGE_STEPS else logistic(scores, weights)
    )
    result = call(job, matrix, size, [1], values=weights)
    np.testing.assert_allclose(result[1:], expected[1:], atol=1e-5)
    assert result[0, 0] == pytest.approx(loss, rel=1e-4, abs=1e-4)


def test_the_cpu_gets_every_kernel_that_it_can_run():
    """Or the tests above would only skip."""
    core = "numpy.core" if np.__version__.startswith("1.") else "numpy._core"
    features = sys.modules[f"{core}._multiarray_umath"].__cpu_features__
    assert ("avx2" in kernel.USABLE) == (features["AVX2"] and features["FMA3"])
    if sys.platform != "darwin":
        assert ("avx512" in kernel.USABLE) == features["AVX512_SKX"]


def test_the_driver_calls_every_function():
    declared = re.findall(r"\(\*(\w+)\)\(", (ROOT / "csrc/kernel.h").read_text())
    assert set(declared) == set(re.findall(r"kernel->(\w+)", (ROOT / "tests/kernel_driver.c").read_text()))
