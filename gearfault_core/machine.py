"""Gear and bearing kinematics. An order is a frequency over the speed of the part's input shaft."""

from dataclasses import dataclass
from itertools import accumulate
from operator import mul


@dataclass(frozen=True)
class PlanetaryStage:
    """Tooth counts of a stage whose sun drives, ring is fixed and carrier is the output."""

    sun: int
    planet: int
    ring: int
    planets: int

    @property
    def carrier_order(self) -> float:
        return self.sun / (self.sun + self.ring)

    @property
    def mesh_order(self) -> float:
        return self.carrier_order * self.ring

    @property
    def sun_fault_order(self) -> float:
        """How often a sun tooth meets one planet. It meets some planet `planets` times as often."""
        return self.mesh_order / self.sun

    @property
    def output_order(self) -> float:
        return self.carrier_order

    @property
    def fault_orders(self) -> dict[str, float]:
        """Real signals show a sun or ring tooth meeting one planet, and meeting any."""
        once = {"sun": self.sun_fault_order, "ring": self.carrier_order}
        every = {f"{part}, all planets": order * self.planets for part, order in once.items()}
        return once | every | {"planet": self.mesh_order / self.planet}


@dataclass(frozen=True)
class Bearing:
    """A rolling bearing whose outer race is fixed."""

    elements: int
    element_to_pitch_diameter: float
    contact_cosine: float = 1.0

    @property
    def cage_order(self) -> float:
        return (1 - self.element_to_pitch_diameter * self.contact_cosine) / 2

    @property
    def outer_order(self) -> float:
        return self.elements * self.cage_order

    @property
    def inner_order(self) -> float:
        return self.elements * (1 - self.cage_order)

    @property
    def ball_order(self) -> float:
        """Twice the spin, as a damaged spot strikes both races in each turn."""
        return (1 - (self.element_to_pitch_diameter * self.contact_cosine) ** 2) / self.element_to_pitch_diameter


# Table 2 of the RCMFDE paper.
PAPER_STAGES = (
    PlanetaryStage(sun=20, planet=40, ring=100, planets=3),
    PlanetaryStage(sun=28, planet=36, ring=100, planets=4),
)


@dataclass(frozen=True)
class ParallelStage:
    driver: int
    driven: int

    @property
    def output_order(self) -> float:
        return self.driver / self.driven

    @property
    def fault_orders(self) -> dict[str, float]:
        return {"driver": 1.0, "driven": self.output_order}


@dataclass(frozen=True)
class MountedBearing:
    name: str
    outer: float
    inner: float
    ball: float
    cage: float
    after_stage: int = 0
    """Its shaft: 0 for the input, else the output of this stage."""


@dataclass(frozen=True)
class Machine:
    """Stages in series, from the input shaft, and their bearings."""

    stages: tuple[PlanetaryStage | ParallelStage, ...] = ()
    bearings: tuple[MountedBearing, ...] = ()

    @property
    def fault_orders(self) -> dict[str, float]:
        """How often a damaged spot on each part strikes, for each turn of the input shaft."""
        shafts = list(accumulate((stage.output_order for stage in self.stages), mul, initial=1.0))
        orders: dict[str, float] = {}
        for number, stage in enumerate(self.stages):
            orders |= {f"stage {number + 1} {part}": x * shafts[number] for part, x in stage.fault_orders.items()}
        for x in self.bearings:
            parts = {"outer race": x.outer, "inner race": x.inner, "ball": x.ball, "cage": x.cage}
            orders |= {f"{x.name} {part}": order * shafts[x.after_stage] for part, order in parts.items()}
        return orders
