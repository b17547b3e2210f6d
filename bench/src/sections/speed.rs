//! W1 to W5, for every engine that can play them.

use crate::contestant::{Contestant, Grade, Role};
use crate::race::{Entry, Results};
use crate::report::{cost_and_ratio, level, table};
use crate::workloads::{Workload, w1, w2, w3, w4, w5};

/// The columns.
pub const WORKS: [Workload; 6] = [
    w1::MOVING,
    w1::STILL,
    w2::WORK,
    w3::WORK,
    w4::WORK,
    w5::WORK,
];

/// An HRTF dwarfs the resampler and is slow to time, so W3 is played in two grades only.
pub fn wants(contestant: &Contestant, work: Workload) -> bool {
    work != w3::WORK || (contestant.role != Role::Peer && contestant.grade != Grade::Linear)
}

/// What a resampler of this grade is compared with on `work`, if that was run.
pub fn baseline<'a>(results: &'a Results, grade: Grade, work: Workload) -> Option<&'a Entry<'a>> {
    let (grade, work) = match work {
        // FluidSynth is timed in its default mode alone.
        _ if work == w4::WORK => (Grade::Cubic, work),
        // No peer can play it, so it is held to the least that one pays for as many moving voices.
        _ if work == w5::WORK => (Grade::Linear, w1::MOVING),
        _ => (grade, work),
    };
    (results.on(work))
        .find(|it| (it.contestant.role, it.contestant.grade) == (Role::Baseline, grade))
}

/// The times, and what was heard of W2's effects.
pub fn write(contestants: &[Contestant], results: &Results) -> String {
    times(contestants, results) + &effects(results)
}

fn times(contestants: &[Contestant], results: &Results) -> String {
    let mut works = WORKS.to_vec();
    works.retain(|&work| results.on(work).next().is_some());
    let row = |contestant: &Contestant| {
        let entries = results.0.iter().filter(|it| it.is_of(contestant));
        let rounds = entries.map(|it| it.costs.len());
        let (fewest, most) = (rounds.clone().min()?, rounds.max()?);
        let mut cells = vec![contestant.name()];
        cells.extend(works.iter().map(|&work| {
            let base = baseline(results, contestant.grade, work).filter(|it| !it.is_of(contestant));
            cost_and_ratio(results.cost(contestant, work), |cost| {
                Some(base?.cost() / cost)
            })
        }));
        cells.push(if fewest == most {
            most.to_string()
        } else {
            format!("{fewest} to {most}")
        });
        Some(cells)
    };
    let mut heads = vec!["Engine and mode"];
    heads.extend(works.iter().map(|work| work.name).chain(["Rounds"]));
    table(
        "Median nanoseconds per voice per frame. In brackets is the speed as a multiple of OpenAL Soft's matching\n\
         mode: linear, cubic spline or fast bsinc12. W4 is set against FluidSynth, and W5 against OpenAL Soft\n\
         playing only W1, with linear resampling.",
        &heads,
        1,
        contestants.iter().filter_map(row),
    )
}

fn effects(results: &Results) -> String {
    let row = |entry: &Entry| {
        let it = entry.effects.as_ref()?;
        let decay = format!("{:.1}", it.decay);
        Some(vec![
            entry.contestant.name(),
            level(it.at_cutoff, 1),
            level(it.tail, 1),
            decay,
        ])
    };
    let mut entries: Vec<_> = results.on(w2::WORK).collect();
    entries.dedup_by_key(|it| it.contestant.engine);
    table(
        "What was heard of W2's filter and reverb. Every mode is checked, and each engine's first is shown.",
        &[
            "Engine and mode",
            "At the cutoff, dB",
            "Tail, dB",
            "Decay, s",
        ],
        1,
        entries.into_iter().filter_map(row),
    )
}
