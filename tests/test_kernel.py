"""Every build of the kernel against NumPy."""

import platform
import shutil
import subprocess

import numpy as np
import pytest

from helpers import ROOT
from w2v import kernel

BUILDS = {  # compiler and flags, emulator, and the kernel that the CPU must be able to run
    "baseline": (["cc"], [], None),
    "avx2": (["cc", "-mavx2", "-mfma", "-mprfchw"], [], "avx2"),
    "avx512": (["cc", "-mavx512f", "-mavx512dq", "-mavx512vl", "-mfma", "-mprfchw"], [], "avx512"),
    "16 lanes on any CPU": (["cc", "-DLANES=16", "-Wno-psabi", "-O1"], [], None),
    "neon": (["aarch64-linux-gnu-gcc", "-static"], ["qemu-aarch64"], None),
}
SIZES = [1, 3, 16, 17, 50, 100, 301]
STEP, POOL, SPREAD, MERGE, SQUARED_LENGTH, FIRST_ABOVE, FIT = range(7)


@pytest.fixture(scope="module", params=BUILDS)
def call(request, tmp_path_factory):
    compiler, emulator, needs = BUILDS[request.param]
    if not all(map(shutil.which, [compiler[0], *emulator])) or (needs and needs not in kernel.USABLE):
        pytest.skip(f"cannot build or run it on this {platform.machine()} machine")
    program = tmp_path_factory.mktemp("kernel") / "driver"
    sources = [ROOT / "csrc/kernel.c", ROOT / "tests/kernel_driver.c"]
    flags = ["-O3", "-ffp-contract=fast", "-DKERNEL=tested", f"-I{ROOT}/csrc", *compiler[1:]]
    subprocess.run([compiler[0], *flags, *sources, "-o", program], check=True)

    def call(job, matrix, size, first, second=(), pull=None, push=None):
        masks = np.zeros((2, len(second))) if pull is None else [pull, push]
        head = np.int32([job, *matrix.shape, size, len(first), len(second)])
        for part in (head, matrix, np.int32(first), np.int32(second), np.uint32(masks)):
            driver.stdin.write(part.tobytes())
        driver.stdin.flush()
        return np.frombuffer(driver.stdout.read(matrix.nbytes), np.float32).reshape(matrix.shape)

    with subprocess.Popen([*emulator, program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        yield call


def random_matrix(size, scale=1.0):
    """Row 0 is left at zero, for the loss."""
    matrix = np.zeros((80, -(-size // 16) * 16), np.float32)
    matrix[1:, :size] = np.random.default_rng(size).normal(0, scale * size**-0.25, (79, size))
    return matrix


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("scale", [1, 8])  # 8 saturates the sigmoid
def test_step(call, size, scale):
    random = np.random.default_rng(size)
    for m, n in [(m, n) for m in (1, 2, 3, 7, 16) for n in range(1, 7)] + [(4, 9), (5, 26), (16, 55)]:
        matrix = random_matrix(size, scale)
        inputs, outputs = 1 + np.arange(m), 20 + np.arange(n)
        signs = random.integers(-1, 2, (m, n))
        bits = 1 << np.arange(m)
        result = call(STEP, matrix, size, inputs, outputs, bits @ (signs > 0), bits @ (signs < 0))

        expected, loss = matrix.astype(np.float64), 0
        for at in range(0, n, 48):  # 48 outputs are scored at a time, and then updated six by six
            batch, batch_signs = outputs[at : at + 48], signs[:, at : at + 48]
            z = batch_signs * (expected[inputs] @ expected[batch].T)
            loss += np.logaddexp(0, -z)[batch_signs != 0].sum()
            gradients = 0.1 * batch_signs * np.exp(-np.logaddexp(0, z))
            for j in range(0, len(batch), 6):
                rows, part, before = batch[j : j + 6], gradients[:, j : j + 6], expected.copy()
                expected[inputs] += part @ before[rows]
                expected[rows] += part.T @ before[inputs]
        np.testing.assert_allclose(result[1:], expected[1:], atol=3e-5 * scale**2)
        assert result[0].sum() == pytest.approx(loss, rel=1e-4, abs=1e-3)


def test_a_recurring_output_gets_every_change(call):
    matrix = random_matrix(20)
    once = call(STEP, matrix, 20, [1], [2], [1], [0]) - matrix
    thrice = call(STEP, matrix, 20, [1], [2, 2, 2], [1, 1, 1], [0, 0, 0]) - matrix
    np.testing.assert_allclose(thrice[1:], 3 * once[1:], atol=1e-6)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_value_that_is_not_finite_shows_in_the_loss(call, value):
    matrix = random_matrix(20)
    matrix[1, 3] = value
    assert not np.isfinite(call(STEP, matrix, 20, [1], [2], [1], [0])[0].sum())


@pytest.mark.parametrize("size", SIZES)
def test_pool_spread_and_merge(call, size):
    matrix, rows = random_matrix(size), [3, 9, 3, 4, 5]

    expected = matrix.copy()
    expected[[1, 2]] = matrix[rows].mean(axis=0)
    np.testing.assert_allclose(call(POOL, matrix, size, rows, [1, 2]), expected, atol=1e-6)

    expected = matrix.copy()
    np.add.at(expected, rows, matrix[70, :5, None] * (matrix[1] - matrix[2]))  # row 70 holds the rates
    np.testing.assert_allclose(call(SPREAD, matrix, size, rows, [1, 2]), expected, atol=1e-6)

    expected = matrix.copy()
    expected[1] += 0.25 * (matrix[2] - matrix[3])
    expected[[2, 3]] = matrix[2] + 0.125 * (expected[1] - matrix[2])
    np.testing.assert_allclose(call(MERGE, matrix, size, [1, 2, 3]), expected, atol=1e-6)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("count", [1, 4, 7, 19])
def test_fit(call, size, count):
    random = np.random.default_rng(count)
    matrix = np.pad(random_matrix(size), [(0, 0), (0, 16)])
    matrix[1:, -16:-13] = random.random((79, 3))  # the bias, and the two sums of squares
    words, contexts = 1 + random.permutation(30)[:count], random.permutation(30)[:count]
    targets, weights = random.random((2, count), np.float32)
    cells = np.column_stack([words, contexts, targets.view(np.int32), weights.view(np.int32)]).ravel()
    result = call(FIT, matrix, size, [], [40] * len(cells), cells, cells)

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
