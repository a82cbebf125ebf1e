"""The simulated survey that the page opens with: passes to learn from, and later passes to assess."""

from dataclasses import dataclass
from typing import Any, Literal

from uwcore.assessment.simulator import CRUISING_RPM, SLOW_RPM, simulate_pass
from uwcore.recording import Recording

Second = Literal["slow", "faulty", "twin"]
LATER_PASSES = 8
_SEEDS = 100  # passes that one seed of the example may draw


@dataclass(frozen=True)
class Example:
    """Which simulated ship passes, and how much its passes differ."""

    ship: int = 0
    variation: float = 1.0
    seed: int = 0

    def conditions(
        self, *, second: Second | None = "slow", passes: int = 6, fault: str | None = None
    ) -> dict[str, list[Recording]]:
        """Passes of 10 s at cruising speed, as "normal", and perhaps of a second condition.

        That is the ship running "slow", or "faulty" with a moderate `fault`, or a "twin": more normal passes
        under another name, which no honest test can tell from the first.
        """
        states: dict[str, dict[str, Any]] = {"slow": {"shaft_rpm": SLOW_RPM}, "faulty": {"fault": fault}}
        return {
            name: [self._pass(40 * row + index, **states.get(name, {})) for index in range(passes)]
            for row, name in enumerate(["normal", second] if second else ["normal"])
        }

    def later_pass(
        self,
        number: int = LATER_PASSES,
        *,
        fault: str | None = None,
        severity: float = 0.5,
        shaft_rpm: float = CRUISING_RPM,
        gain_db: float = 0.0,
    ) -> Recording:
        """One of eight passes that no model has heard. The fault sets in at the fourth, and grows to
        `severity` by the eighth."""
        grown = severity * min(max((number - 3) / (LATER_PASSES - 3), 0), 1)
        made = self._pass(_SEEDS - number, fault=fault, severity=grown, shaft_rpm=shaft_rpm, gain_db=gain_db)
        return Recording(made.samples, made.rate_hz, name=f"simulated pass {number}")

    def _pass(self, index: int, **state: Any) -> Recording:
        return simulate_pass(
            ship=self.ship, variation=self.variation, seed=_SEEDS * self.seed + index, **state
        )
