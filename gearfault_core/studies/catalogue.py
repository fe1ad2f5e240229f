"""The studies that pages and commands offer, and running one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gearfault_core.data.cutting import DEFAULT_WINDOW, default_window
from gearfault_core.data.dataset import Dataset
from gearfault_core.diagnosis.methods import Method
from gearfault_core.errors import GearfaultError, check_integer, look_up
from gearfault_core.evaluation.run import Runner
from gearfault_core.evaluation.splits import SplitSettings
from gearfault_core.simulate.fleet import Simulation, simulate_dataset
from gearfault_core.studies import entropy_search, leak, mlda_paper, noise, rcmfde_paper
from gearfault_core.studies.result import Section, StudyResult
from gearfault_core.studies.trial import Trial
from gearfault_core.work import Progress, silent

_MAX_NOISE_WINDOW = 100_000


@dataclass(frozen=True)
class StandIn:
    """Simulated recordings in place of a paper's, in its numbers."""

    description: str
    simulation: Simulation
    window: int = DEFAULT_WINDOW


_PLANETARY = StandIn(
    "one simulated planetary gearbox: 8 states, 200 windows of each",
    Simulation(machines=1, runs=4, duration_s=50 * DEFAULT_WINDOW / 12_800),
)
# The speed, sample rate and window of the MLDA paper's rig. Each window is a recording of its own, and so starts
# in phase with the others: the one case in which a projection of raw windows can work.
_SPUR = Simulation(gearbox="spur", shaft_rpm=505.8, sample_rate_hz=16_000.0, duration_s=0.25, machines=1)
_CLEAN_SPUR = StandIn(
    "a simulated spur gear: 3 states, 80 windows of each, in phase", replace(_SPUR, snr_db=100.0, runs=80), 4000
)
# With little noise every variant scores 1, and with much none beats chance; this level lies between.
_NOISY_SPUR = StandIn(
    "a simulated spur gear at -15 dB: 3 states, 240 windows of each, in phase",
    replace(_SPUR, snr_db=-15.0, runs=240),
    4000,
)


@dataclass(frozen=True)
class Study:
    title: str
    claim: str
    run: Callable[[Trial], list[Section]]
    stand_in: StandIn | None = None
    """None for a study that makes its own noise and takes no recordings."""
    varies: tuple[str, ...] = ()
    """The reducer's settings that it goes through, whatever they are set to."""


STUDIES = {
    "noise-settings": Study(
        "RCMFDE paper: N, m, c and delay on noise",
        "The paper finds RCMFDE steadier on longer signals, higher at larger m and c, and less steady at larger m "
        "and delay.",
        noise.noise_settings,
    ),
    "noise-entropies": Study(
        "RCMFDE paper: three entropies on noise",
        "The paper finds that RCMFDE and MFDE tell white from blue noise better than MPE, and RCMFDE is the steadier.",
        noise.noise_entropies,
    ),
    "entropies": Study(
        "RCMFDE paper: RCMFDE against MFDE and MPE",
        "With no reduction, the paper scores 94.72% with RCMFDE, 93.96% with MFDE and 88.13% with MPE.",
        rcmfde_paper.entropies,
        _PLANETARY,
    ),
    "reducers": Study(
        "RCMFDE paper: S-Isomap against PCA, LDA and Isomap",
        "The paper scores 100% after S-Isomap, 97.08% after LDA, 95.83% after Isomap and 95.49% after PCA, with "
        "spacing ratios of 12.73, 11.84, 5.50 and 5.00.",
        rcmfde_paper.reducers,
        _PLANETARY,
    ),
    "entropy-search": Study(
        "RCMFDE paper: a search for m, c and the scales",
        "The paper chooses m = 2, c = 6 and 25 scales on noise, and leaves a closer look to future work.",
        entropy_search.entropy_search,
        _PLANETARY,
    ),
    "leak": Study(
        "RCMFDE paper: how S-Isomap can score 100% on noise",
        "The paper reports 100%, and does not say how its test windows were embedded.",
        leak.leak,
    ),
    "snr": Study(
        "MLDA paper: noise and the distance coefficient",
        "On raw simulated signals the paper scores over 90% down to -20 dB, at least 83% at -30 dB and 50% at -40 dB.",
        mlda_paper.snr,
        _CLEAN_SPUR,
        ("distance_coefficient",),
    ),
    "low-pass": Study(
        "MLDA paper: with and without the low-pass",
        "On raw signals from its rig, the paper scores 91.94% with the filter and 76.04% without.",
        mlda_paper.low_pass,
        _NOISY_SPUR,
        ("distance_coefficient",),
    ),
    "manifolds": Study(
        "MLDA paper: MLDA against LLE, LPP and LE",
        "On raw, low-passed signals from its rig, the paper finds MLDA the most accurate of the four.",
        mlda_paper.manifolds,
        _NOISY_SPUR,
        ("neighbours", "use_centroids"),
    ),
}


def run_study(
    name: str,
    dataset: Dataset | None = None,
    *,
    window: int | None = None,
    label: str = "label",
    split: SplitSettings | str = "auto",
    method: Method = Method(),
    progress: Progress | Runner = silent,
) -> StudyResult:
    """Run one of the `STUDIES` on `dataset`, or without one on a simulated stand-in for the paper's data.

    A study scores under the paper's own split and under `split`. `method` gives the settings and the seed.
    """
    study = look_up("study", name, STUDIES)
    runner = progress if isinstance(progress, Runner) else Runner(progress)
    split = SplitSettings(split, seed=method.seed) if isinstance(split, str) else split
    description, usual = (
        (dataset.description, default_window(dataset)) if dataset else ("simulated noise", DEFAULT_WINDOW)
    )
    if dataset and dataset.feature_names:
        raise GearfaultError("The studies need signals; to rank methods on ready-made features, use compare.")
    if study.stand_in is None:
        if dataset or method.feature_settings.low_pass or (label, split.kind, split.repeats) != ("label", "auto", 1):
            raise GearfaultError(f"The study '{name}' makes its own noise; give it no data, label, split or low-pass.")
        check_integer("window", usual if window is None else window, 2, _MAX_NOISE_WINDOW)
    elif dataset is None:
        stand_in = study.stand_in
        dataset = simulate_dataset(replace(stand_in.simulation, seed=method.seed), progress=runner.progress)
        description, usual = stand_in.description, stand_in.window
    trial = Trial(dataset, usual if window is None else window, label, split, method, runner)
    ignored = [setting for setting in study.varies if getattr(method.reducer_settings, setting)]
    trial.warnings.extend(f"The study tries its own values of {setting}, so yours is not used." for setting in ignored)
    sections = tuple(study.run(trial))
    simulated = dataset is None or dataset.simulated
    return StudyResult(name, study.claim, description, simulated, sections, tuple(dict.fromkeys(trial.warnings)))
