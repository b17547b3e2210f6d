//! Clangor's ratios to its peers, beside its targets.

use super::speed;
use crate::contestant::Grade::{Cubic, Linear, Sinc};
use crate::contestant::{Contestant, Grade, Role};
use crate::engines::clangor::{AVX2, AVX512};
use crate::race::{Entry, Results};
use crate::report::table;
use crate::workloads::{Workload, w1, w2, w3, w4, w5};

#[derive(Clone, Copy)]
enum Rival {
    /// As in the table of speeds.
    Baseline,
    FastestLinear,
}

/// How many times as fast as a rival one of Clangor's modes should be.
struct Target {
    work: Workload,
    grade: Grade,
    rival: Rival,
    avx2: Option<f64>,
    avx512: f64,
    /// What AVX-512 is to push for, after that.
    aim: f64,
}

/// Those for W3 and W4 name no mode, so they are put to both cubic and the default, sinc.
#[rustfmt::skip]
const TARGETS: [Target; 10] = [
    Target { work: w1::MOVING, grade: Linear, rival: Rival::Baseline,      avx2: Some(5.0),  avx512: 8.0, aim: 12.0 },
    Target { work: w1::MOVING, grade: Cubic,  rival: Rival::Baseline,      avx2: Some(5.0),  avx512: 8.0, aim: 12.0 },
    Target { work: w1::MOVING, grade: Sinc,   rival: Rival::Baseline,      avx2: Some(2.0),  avx512: 4.0, aim: 6.0 },
    Target { work: w1::MOVING, grade: Sinc,   rival: Rival::FastestLinear, avx2: Some(1.25), avx512: 2.5, aim: 3.5 },
    Target { work: w2::WORK,   grade: Cubic,  rival: Rival::Baseline,      avx2: Some(5.0),  avx512: 8.0, aim: 12.0 },
    Target { work: w3::WORK,   grade: Cubic,  rival: Rival::Baseline,      avx2: Some(3.0),  avx512: 5.0, aim: 10.0 },
    Target { work: w3::WORK,   grade: Sinc,   rival: Rival::Baseline,      avx2: Some(3.0),  avx512: 5.0, aim: 10.0 },
    Target { work: w4::WORK,   grade: Cubic,  rival: Rival::Baseline,      avx2: Some(4.0),  avx512: 6.0, aim: 10.0 },
    Target { work: w4::WORK,   grade: Sinc,   rival: Rival::Baseline,      avx2: Some(4.0),  avx512: 6.0, aim: 10.0 },
    Target { work: w5::WORK,   grade: Sinc,   rival: Rival::Baseline,      avx2: None,       avx512: 1.0, aim: 2.0 },
];

/// Whether any target needs this timed.
pub fn wants(contestant: &Contestant, work: Workload) -> bool {
    let is_rival = work == w1::MOVING && contestant.grade == Linear;
    let is_named = |it: &Target| (it.work, it.grade) == (work, contestant.grade);
    is_rival || (contestant.role != Role::Peer && TARGETS.iter().any(is_named))
}

/// A row for each target whose two sides were both run.
pub fn write(results: &Results) -> String {
    table(
        "Clangor's speed as a multiple of its rival's, in the same run.",
        &["Work", "Against", AVX2, "Target", AVX512, "Target", "Aim"],
        2,
        TARGETS.iter().filter_map(|target| target.row(results)),
    )
}

impl Target {
    fn row(&self, results: &Results) -> Option<Vec<String>> {
        let (rival, remark) = match self.rival {
            Rival::Baseline => {
                let rival = speed::baseline(results, self.grade, self.work)?;
                (
                    rival,
                    if rival.work == self.work {
                        ""
                    } else {
                        ", playing only W1"
                    },
                )
            }
            Rival::FastestLinear => (fastest_linear(results)?, ", the fastest peer's linear"),
        };
        let speed = |path| {
            let fits = |it: &&Entry| {
                (it.contestant.path(), it.contestant.grade) == (Some(path), self.grade)
            };
            Some(rival.cost() / results.on(self.work).find(fits)?.cost())
        };
        let (avx2, avx512) = (speed(AVX2), speed(AVX512));
        avx2.or(avx512)?;
        let shown = |speed: Option<f64>| speed.map_or("not run".into(), |it| format!("{it:.2}x"));
        Some(vec![
            format!(
                "{}, {}",
                self.work.name,
                format!("{:?}", self.grade).to_lowercase()
            ),
            rival.contestant.name() + remark,
            shown(avx2),
            self.avx2
                .map(|goal| verdict(avx2, goal))
                .unwrap_or_default(),
            shown(avx512),
            verdict(avx512, self.avx512),
            verdict(avx512, self.aim),
        ])
    }
}

fn fastest_linear<'a>(results: &'a Results) -> Option<&'a Entry<'a>> {
    (results.on(w1::MOVING))
        .filter(|it| it.contestant.path().is_none() && it.contestant.grade == Linear)
        .min_by(|one, other| one.cost().total_cmp(&other.cost()))
}

fn verdict(speed: Option<f64>, goal: f64) -> String {
    match speed {
        Some(speed) if speed >= goal => format!("{goal}x, **met**"),
        Some(_) => format!("{goal}x, missed"),
        None => format!("{goal}x"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::clangor;

    #[test]
    fn sinc_is_set_against_its_own_grade_and_against_the_fastest_linear() {
        let cast = |(engine, role, grade, cost)| {
            let (mode, any) = ("mode".into(), clangor::contestants(false).remove(0));
            (
                Contestant {
                    engine,
                    mode,
                    role,
                    grade,
                    ..any
                },
                cost,
            )
        };
        let field = [
            ("Ours", Role::Subject(AVX2), Sinc, 4.0),
            ("Ours", Role::Subject(AVX512), Sinc, 1.0),
            ("Ours", Role::Subject(AVX512), Linear, 0.5),
            ("Slow", Role::Baseline, Linear, 5.0),
            ("Clean", Role::Baseline, Sinc, 8.0),
            ("Quick", Role::Peer, Linear, 3.0),
        ]
        .map(cast);
        let entries = field.iter().map(|(contestant, cost)| {
            let mut entry = Entry::new(contestant, w1::MOVING);
            entry.costs.push(*cost);
            entry
        });
        let table = write(&Results(entries.collect()));
        for row in [
            "linear | Slow mode | not run | 5x | 10.00x | 8x, **met** | 12x, missed |",
            "sinc | Clean mode | 2.00x | 2x, **met** | 8.00x | 4x, **met** | 6x, **met** |",
            "Quick mode, the fastest peer's linear | 0.75x | 1.25x, missed | 3.00x | 2.5x, **met** | 3.5x, missed |",
        ] {
            assert!(table.contains(row), "{table}");
        }
    }
}
