from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import hilbert
from scipy.stats import kurtosis

from gearfault_core import (
    GearfaultError,
    Method,
    Simulation,
    evaluate,
    load_dataset,
    simulate_dataset,
    write_simulation,
)
from gearfault_core.machine import PAPER_STAGES, Bearing
from gearfault_core.simulate.noise import coloured_noise
from gearfault_core.simulate.planetary import BEARING, STATES

ONE = Simulation(machines=1, runs=1, duration_s=2.0, snr_db=30.0)


def states(settings):
    data = simulate_dataset(settings)
    return dict(zip(data.table["label"], zip(data.signals, data.table["shaft_rpm"] / 60, strict=True), strict=True))


def spectrum(x, rate_hz=12_800):
    return np.fft.rfftfreq(len(x), 1 / rate_hz), np.abs(np.fft.rfft((x - x.mean()) * np.hanning(len(x))))


def envelope_line(x, hz):
    """The envelope's height near a frequency, in the band above the mesh harmonics' bulk."""
    high = np.fft.irfft(np.fft.rfft(x) * (spectrum(x)[0] > 1500))
    frequencies, heights = spectrum(np.abs(hilbert(high)))
    return heights[abs(frequencies / hz - 1) < 0.02].max()


def test_kinematics_match_the_worked_values():
    first, second = PAPER_STAGES
    second_input_hz = 40 * first.carrier_order
    assert [40 * first.carrier_order, 40 * first.mesh_order, 40 * first.sun_fault_order] == pytest.approx(
        [6.667, 666.7, 33.33], rel=2e-4
    )
    orders = np.array([second.carrier_order, second.mesh_order, second.sun_fault_order])
    assert second_input_hz * orders == pytest.approx([1.458, 145.8, 5.208], rel=3e-4)
    bearing = Bearing(9, 0.3126 / 1.537)  # a 6205
    assert [bearing.outer_order, bearing.inner_order, bearing.ball_order] == pytest.approx(
        [3.585, 5.415, 4.7135], rel=2e-4
    )


@pytest.mark.parametrize("rpm", [1500.0, 2400.0])
@pytest.mark.parametrize(
    ("state", "order"),
    [
        ("bearing-outer-race", BEARING.outer_order),
        ("bearing-inner-race", BEARING.inner_order),
        ("bearing-roller", BEARING.ball_order),
        ("sun-broken-tooth", 2.5),
        ("sun-missing-tooth", 2.5),
        ("sun-crack", 2.5),
    ],
)
def test_a_fault_shows_at_its_kinematic_frequency(state, order, rpm):
    simulated = states(replace(ONE, shaft_rpm=rpm, severity=2.0))
    (faulty, shaft_hz), (normal, _) = simulated[state], simulated["normal"]
    assert envelope_line(faulty, order * shaft_hz) > 3 * envelope_line(normal, order * shaft_hz)


def test_three_planets_put_the_mesh_line_on_a_carrier_sideband():
    # Only multiples of the number of planets survive the sum: 99 times the carrier, not the ring's 100.
    x, shaft_hz = states(ONE)["normal"]
    frequencies, heights = spectrum(x)
    band = (frequencies > 600) & (frequencies < 730)
    assert frequencies[band][heights[band].argmax()] / (shaft_hz / 6) == pytest.approx(99, abs=0.4)


def test_severity_deepens_a_fault_and_zero_removes_it():
    peaked = [kurtosis(states(replace(ONE, severity=x))["sun-missing-tooth"][0]) for x in (0.0, 1.0, 3.0)]
    assert peaked == sorted(peaked)
    assert peaked[0] == pytest.approx(kurtosis(states(ONE)["normal"][0]), abs=0.25)


@pytest.mark.parametrize("rate_hz", [3000.0, 51_200.0])
def test_noise_has_the_chosen_ratio_at_any_rate(rate_hz):
    clean, noisy = (states(replace(ONE, snr_db=x, sample_rate_hz=rate_hz))["sun-wear"][0] for x in (100.0, -5.0))
    assert len(clean) == 2 * rate_hz
    assert 20 * np.log10(clean.std() / (noisy - clean).std()) == pytest.approx(-5, abs=0.3)


def test_the_seed_fixes_everything_and_no_two_recordings_are_alike():
    small = Simulation(duration_s=0.2)
    first, again, other = (simulate_dataset(x) for x in (small, small, replace(small, seed=1)))
    np.testing.assert_array_equal(first.signals, again.signals)
    assert len({x[0] for x in first.signals + other.signals}) == 2 * 48
    assert first.table["label"].unique().tolist() == list(STATES)


def test_the_states_are_learnable_but_not_trivially():
    result = evaluate(simulate_dataset(), Method(reducer="none", classifier="svm"), split="recording")
    assert 0.4 < result.accuracy < 0.98
    assert result.simulated


def test_written_files_read_back_and_are_called_simulated(tmp_path):
    written = write_simulation(tmp_path, replace(ONE, duration_s=0.1))
    read = load_dataset(tmp_path)
    np.testing.assert_allclose(read.signals, written.signals, rtol=1e-5)
    assert (read.description, read.warnings) == ("8 simulated recordings", ())
    assert all("simulated" in path.name for path in tmp_path.glob("*/*"))
    with pytest.raises(GearfaultError, match="already in use"):
        write_simulation(tmp_path, ONE)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"snr_db": float("nan")}, "snr_db"), ({"machines": 0}, "machines"), ({"duration_s": 300}, "the limit is")],
)
def test_bad_settings(settings, message):
    with pytest.raises(GearfaultError, match=message):
        Simulation(**settings)


def test_at_severity_zero_no_state_has_a_spectrum_of_its_own():
    levels_db = []
    for x, _ in states(replace(ONE, severity=0.0, duration_s=4.0)).values():
        frequencies, heights = spectrum(x)
        low, high = (np.median(heights[abs(frequencies - hz) < 300]) for hz in (1900, 3600))
        levels_db.append(20 * np.log10(high / low))
    assert np.ptp(levels_db) < 2


def test_the_spur_gears_states_have_the_lines_that_the_paper_describes():
    heights = {}
    for name, (x, _) in states(replace(ONE, gearbox="spur", snr_db=100.0)).items():
        frequencies, lines = spectrum(x)
        heights[name] = {order: lines[frequencies == 40 * order][0] / lines.max() for order in (18, 35, 36, 72)}
    assert {name: [x for x in found if found[x] > 0.01] for name, found in heights.items()} == {
        "normal": [36, 72],
        "worn": [18, 36, 72],
        "broken": [35, 36, 72],
    }


@pytest.mark.parametrize(("colour", "slope"), [("white", 0), ("blue", 1)])
def test_the_power_of_noise_against_frequency(colour, slope):
    power = (np.abs(np.fft.rfft(coloured_noise(colour, 200, 512, np.random.default_rng(0)))) ** 2).mean(axis=0)
    assert np.polyfit(np.log(np.arange(1, 257)), np.log(power[1:]), 1)[0] == pytest.approx(slope, abs=0.03)
