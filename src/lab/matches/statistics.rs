//! Confidence intervals for a win rate, and the sequential test between two contenders.

use serde::Serialize;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The chance of calling a contender better when they are equal, for each of the two directions.
const ALPHA: f64 = 0.025;
/// The chance of missing a difference as large as the margin.
const BETA: f64 = 0.05;

/// Wilson's 95% score interval, which stays honest at 0 or `games` wins. `None` without games.
pub fn wilson(wins: usize, games: usize) -> Option<[f64; 2]> {
    let (wins, n) = (wins as f64, games as f64);
    let centre = wins + Z * Z / 2.0;
    let spread = Z * (wins * (n - wins) / n + Z * Z / 4.0).sqrt();
    let bound = |wins: f64| (wins / (n + Z * Z)).clamp(0.0, 1.0);
    (games > 0).then(|| [bound(centre - spread), bound(centre + spread)])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Better,
    Worse,
    /// They differ by less than the margin.
    Equal,
    Undecided,
}

/// Wald's test for paired trials (Sequential Analysis, 1947, chapter 6), run once in each
/// direction, after Sobel and Wald (1949).
///
/// Only a pair that exactly one contender won is evidence. Under the Elo model the candidate's odds
/// of being that one are 10^(difference / 400), whatever the opponent and the map.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    pub elo_margin: u32,
    pub pairs: usize,
    pub candidate_only: usize,
    pub baseline_only: usize,
    /// Whether "better" and "worse" have been ruled out.
    #[serde(skip)]
    ruled_out: [bool; 2],
}

impl Comparison {
    /// Reads (candidate won, baseline won) pairs as far as the first verdict.
    pub fn of(pairs: impl IntoIterator<Item = (bool, bool)>, elo_margin: u32) -> Self {
        let mut test = Self {
            verdict: Verdict::Undecided,
            elo_margin,
            pairs: 0,
            candidate_only: 0,
            baseline_only: 0,
            ruled_out: [false; 2],
        };
        for (candidate, baseline) in pairs {
            test.pairs += 1;
            test.candidate_only += usize::from(candidate && !baseline);
            test.baseline_only += usize::from(baseline && !candidate);
            test.verdict = test.decide();
            if test.verdict != Verdict::Undecided {
                break;
            }
        }
        test
    }

    fn decide(&mut self) -> Verdict {
        let share = 1.0 / (1.0 + libm::pow(10.0, -f64::from(self.elo_margin) / 400.0));
        let directions = [
            (Verdict::Better, self.candidate_only, self.baseline_only),
            (Verdict::Worse, self.baseline_only, self.candidate_only),
        ];
        for ((verdict, ahead, behind), ruled_out) in directions.into_iter().zip(&mut self.ruled_out)
        {
            let log_ratio = ahead as f64 * libm::log(2.0 * share)
                + behind as f64 * libm::log(2.0 * (1.0 - share));
            *ruled_out |= log_ratio <= libm::log(BETA / (1.0 - ALPHA));
            if !*ruled_out && log_ratio >= libm::log((1.0 - BETA) / ALPHA) {
                return verdict;
            }
        }
        if self.ruled_out == [true; 2] {
            Verdict::Equal
        } else {
            Verdict::Undecided
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::RngExt;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    #[test]
    fn intervals_match_the_published_examples() {
        // Newcombe, Statistics in Medicine 17 (1998), table II, score method.
        for (wins, games, expected) in [
            (81, 263, [0.2553, 0.3662]),
            (15, 148, [0.0624, 0.1605]),
            (0, 20, [0.0, 0.1611]),
            (1, 29, [0.0061, 0.1718]),
        ] {
            let interval = wilson(wins, games).unwrap();
            for (bound, expected) in interval.into_iter().zip(expected) {
                assert!((bound - expected).abs() < 1e-4, "{interval:?}");
            }
        }
        assert_eq!(wilson(0, 0), None);
    }

    #[test]
    fn pairs_with_the_same_result_decide_nothing() {
        let pairs = [(true, true), (false, false)].repeat(500);
        let test = Comparison::of(pairs, 100);
        assert_eq!((test.verdict, test.pairs), (Verdict::Undecided, 1000));
    }

    #[test]
    fn clean_sweep_is_called_after_fifteen_pairs() {
        let better = Comparison::of([(true, false); 40], 100);
        let worse = Comparison::of([(false, true); 40], 100);
        assert_eq!((better.verdict, better.pairs), (Verdict::Better, 15));
        assert_eq!((worse.verdict, worse.pairs), (Verdict::Worse, 15));
    }

    /// The share of 2,000 simulated matches with this verdict, against a weak and a strong opponent.
    fn share_of(verdict: Verdict, elo_gain: f64) -> f64 {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut wins = |elo: f64| random.random_bool(1.0 / (1.0 + libm::pow(10.0, -elo / 400.0)));
        let hits = (0..2000).filter(|_| {
            let leads = [150.0, -100.0].into_iter().cycle();
            let pairs = leads.map(|lead| (wins(lead + elo_gain), wins(lead)));
            Comparison::of(pairs, 100).verdict == verdict
        });
        hits.count() as f64 / 2000.0
    }

    #[test]
    fn verdicts_are_right_nineteen_times_in_twenty() {
        for (verdict, gain) in [
            (Verdict::Equal, 0.0),
            (Verdict::Better, 100.0),
            (Verdict::Worse, -100.0),
        ] {
            let share = share_of(verdict, gain);
            assert!(share > 0.94, "{verdict:?}: {share}");
        }
    }
}
