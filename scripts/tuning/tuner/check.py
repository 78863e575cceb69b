"""Tests the best values against the starting ones, in games that the search never saw."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from . import TuneError
from .games import Scores

SHUFFLES = 9999


@dataclass(frozen=True)
class Check:
    pairs: int
    tuned: float
    base: float
    p_value: float
    faults: int
    verdict: str

    @staticmethod
    def of(tuned: Scores, base: Scores) -> "Check":
        games = [game for game in tuned.games if game in base.games]
        if not games:
            raise TuneError("no game of the check was finished with both settings")
        differences = [tuned.games[game] - base.games[game] for game in games]
        chance = p_value(differences)
        if tuned.faults:
            verdict = "faulty"
        elif chance > 0.05:
            verdict = "unclear"
        else:
            verdict = "better" if sum(differences) > 0 else "worse"
        return Check(
            pairs=len(games),
            tuned=fmean(tuned.games[game] for game in games),
            base=fmean(base.games[game] for game in games),
            p_value=chance,
            faults=len(tuned.faults),
            verdict=verdict,
        )

    def __str__(self) -> str:
        faults = f", {self.faults} with a crash or panic" if self.faults else ""
        return (
            f"{self.verdict}: {self.tuned:.4g} against {self.base:.4g} before, "
            f"in {self.pairs} new games{faults} (p = {self.p_value:.2g})"
        )


def p_value(differences: Sequence[float]) -> float:
    """Fisher's paired randomisation test, two-sided. It assumes no shape for the scores."""
    generator = random.Random(0)
    observed = abs(sum(differences))
    as_extreme = sum(
        abs(sum(d if generator.getrandbits(1) else -d for d in differences)) >= observed
        for _ in range(SHUFFLES)
    )
    return (as_extreme + 1) / (SHUFFLES + 1)
