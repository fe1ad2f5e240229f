import doctest
import tracemalloc
from collections import Counter
from itertools import combinations
from math import factorial, log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from gearfault_core import GearfaultError, mfde, mpe, multivariate_rcmfde, rcmfde
from gearfault_core.features import amplitudes, entropy, patterns

ALL = [rcmfde, mfde, mpe]


def coarse(x, scale, shift=0):
    return np.array([x[i : i + scale].mean() for i in range(shift, len(x) - scale + 1, scale)])


def embedded(series, m, delay):
    return [series[i : i + (m - 1) * delay + 1 : delay] for i in range(len(series) - (m - 1) * delay)]


def mean_probability_entropy(series_of_patterns):
    probability = Counter()
    for series in series_of_patterns:
        for pattern, count in Counter(series).items():
            probability[pattern] += count / len(series) / len(series_of_patterns)
    return -sum(p * log(p) for p in probability.values())


def naive_dispersion(x, m, c, delay, scales, composite):
    """Of one channel, or of several as rows."""

    def fluctuations(scale, shift):
        u = [norm.cdf(coarse(row, scale, shift), row.mean(), row.std(ddof=1)) for row in np.atleast_2d(x)]
        vectors = np.concatenate([embedded(np.minimum(np.floor(c * row), c - 1), m, delay) for row in u], axis=1)
        return [tuple(np.diff(members)) for vector in vectors for members in combinations(vector, m)]

    return [
        mean_probability_entropy([fluctuations(scale, shift) for shift in range(scale if composite else 1)])
        for scale in range(1, scales + 1)
    ]


def naive_mpe(x, m, delay, scales):
    return [
        mean_probability_entropy([[tuple(np.argsort(v, kind="stable")) for v in embedded(coarse(x, scale), m, delay)]])
        for scale in range(1, scales + 1)
    ]


@st.composite
def cases(draw):
    m, delay, scales = draw(st.integers(2, 7)), draw(st.integers(1, 3)), draw(st.integers(1, 7))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = rng.normal(size=(2, ((m - 1) * delay + 3) * scales + draw(st.integers(0, 400))))
    x = draw(st.sampled_from([x, x.cumsum(axis=1), x**3]))
    gain = 10.0 ** draw(st.integers(-9, 9))
    return (x + draw(st.floats(-1e4, 1e4))) * gain, m, delay, scales


@given(cases(), st.integers(2, 14), st.booleans())
def test_dispersion_entropies_equal_the_naive_version(case, c, composite):
    x, m, delay, scales = case
    fast = (rcmfde if composite else mfde)(x, m=m, c=c, delay=delay, scales=scales)
    naive = [naive_dispersion(row, m, c, delay, scales, composite) for row in x]
    np.testing.assert_allclose(fast, naive, rtol=0, atol=1e-9)


@given(st.integers(0, 99), st.integers(1, 3), st.integers(2, 3), st.integers(2, 12), st.integers(1, 2))
def test_multivariate_rcmfde_equals_the_naive_version(seed, channels, m, c, delay):
    x = (np.random.default_rng(seed).normal(size=(2, channels, 41 + seed % 9)) + 3) * np.c_[[1, 1e6, 0.1][:channels]]
    naive = [naive_dispersion(window, m, c, delay, 4, True) for window in x]
    np.testing.assert_allclose(multivariate_rcmfde(x, m=m, c=c, delay=delay, scales=4), naive, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("shape", "m", "message"), [((500,), 2, "channels, samples"), ((30, 3000), 5, "fewer channels")]
)
def test_multivariate_refusals(shape, m, message):
    with pytest.raises(GearfaultError, match=message):
        multivariate_rcmfde(np.ones(shape), m=m)


@given(cases(), st.booleans())
def test_mpe_equals_the_naive_version_also_with_ties(case, quantise):
    x, m, delay, scales = case
    if quantise:
        x = np.round(2 * (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True))
    naive = [naive_mpe(row, m, delay, scales) for row in x]
    np.testing.assert_allclose(mpe(x, m=m, delay=delay, scales=scales), naive, rtol=0, atol=1e-9)


@given(st.integers(2, 24), st.integers(1, 40), st.integers(0, 300), st.integers(0, 99))
def test_the_ways_of_counting_agree(kinds, shifts, extra, seed):
    codes = np.random.default_rng(seed).integers(kinds, size=(500, 40 + extra), dtype=np.uint8)
    naive = [mean_probability_entropy([row[k::shifts].tolist() for k in range(shifts)]) for row in codes[:3]]
    by_bits = patterns.pattern_entropy(codes[:, None], kinds, shifts)[:3]
    by_bins = patterns.pattern_entropy(codes[:3, None], kinds, shifts)
    by_sorting = patterns.pattern_entropy(codes[:3, None], 10**6, shifts)
    np.testing.assert_allclose([by_bits, by_bins, by_sorting], [naive] * 3, rtol=0, atol=1e-12)


@pytest.mark.parametrize("offset", [0, 1000])
def test_means_exactly_on_a_class_edge_go_up(offset):
    x = np.random.default_rng(0).permutation(np.repeat([-3.0, -1, 0, 1, 3], 120)) + offset
    np.testing.assert_allclose(rcmfde(x, scales=8), naive_dispersion(x, 2, 6, 1, 8, True), rtol=0, atol=1e-9)


def test_reference_values(shared):
    signals = pd.read_csv(shared / "reference/signals.csv")
    reference = pd.read_csv(shared / "reference/entropy.csv")
    assert len(reference) == 150
    for (name, m), expected in reference.groupby(["signal", "m"]):
        for function in (mfde, rcmfde):
            result = function(signals[name], m=m)
            np.testing.assert_allclose(result, expected[function.__name__], rtol=0, atol=1e-9)


def test_published_value():
    x = [3, 4.5, 6.2, 5.1, 3.2, 1.2, 3.5, 5.6, 4.9, 8.4]
    assert mfde(x, m=3, c=2, scales=1) == pytest.approx([1.559581], abs=1e-6)


def test_mpe_is_zero_for_a_ramp_and_greatest_for_noise():
    assert mpe(np.arange(500), scales=5).tolist() == [0] * 5
    noise = np.random.default_rng(0).normal(size=50_000)
    assert mpe(noise, m=4, scales=1) == pytest.approx([log(factorial(4))], abs=0.002)


def test_docstring_example():
    assert doctest.testmod(entropy) == (0, 2)


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("piece_bytes", [1, 9000, 25_000])
def test_blocks_and_batch_shape_do_not_change_a_window(function, piece_bytes, monkeypatch):
    x = np.random.default_rng(1).normal(size=(3, 7, 400))
    before = x.copy()
    alone = [[function(row, scales=6) for row in rows] for rows in x]
    monkeypatch.setattr(entropy, "BLOCK_SAMPLES", 2000)
    monkeypatch.setattr(amplitudes, "_PIECE_BYTES", piece_bytes)
    monkeypatch.setattr(patterns, "_MANY_CODES", 0)
    np.testing.assert_allclose(function(x, scales=6), alone, rtol=0, atol=1e-12)
    np.testing.assert_array_equal(x, before)
    assert function(x[:0], scales=6).shape == (0, 7, 6)


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("convert", [np.int16, np.float32, lambda x: x * 2.0**900, lambda x: x * 2.0**-900])
def test_type_and_extreme_gain_do_not_matter(function, convert):
    x = np.random.default_rng(2).integers(-30_000, 30_000, size=600).astype(float)
    np.testing.assert_allclose(function(convert(x), scales=5), function(x, scales=5), rtol=0, atol=1e-12)


@pytest.mark.parametrize(("function", "m"), [(rcmfde, 2), (rcmfde, 12), (mpe, 12)])
def test_memory_follows_the_block_and_not_the_batch_or_m(function, m, monkeypatch):
    monkeypatch.setattr(entropy, "BLOCK_SAMPLES", 10_000)
    monkeypatch.setattr("gearfault_core.work.cores", lambda: 2)
    signal = np.random.default_rng(3).normal(size=4000).astype(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(signal, 2000)
    function(windows[:1], m=m, scales=2)
    tracemalloc.start()
    function(windows, m=m, scales=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < windows.size * 8 / 6


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ones(3000), "constant"),
        (np.stack([np.arange(3000.0), np.full(3000, 0.1)]), "Window 1 is constant"),
        (np.r_[np.arange(2999.0), np.nan], "not finite"),
        (np.r_[np.arange(2999.0), -np.inf], "not finite"),
        (np.arange(60.0), r"too short for 25 scales.*at least \d+ samples"),
        (np.arange(3000) * 1j, "real numbers"),
        ([[1, 2], [3]], "one length"),
        (5, "real numbers"),
    ],
)
def test_bad_signals_are_refused(function, x, message):
    with pytest.raises(GearfaultError, match=message):
        function(x)


@pytest.mark.parametrize("setting", [{"m": 1}, {"m": 2.5}, {"m": 20}, {"c": 1}, {"delay": 0}, {"scales": 0}])
def test_bad_settings_are_named(setting):
    with pytest.raises(GearfaultError, match=f"^{next(iter(setting))} "):
        rcmfde(np.arange(3000.0), **setting)
