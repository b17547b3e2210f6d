//! How Clangor's cost grows with voices and with emitters.

use super::against_first;
use crate::contestant::Contestant;
use crate::race::Results;
use crate::report::table;
use crate::scene::RATE;
use crate::workloads::scaling::{EMITTERS, VOICES};
use crate::workloads::{Workload, w1, w5};

/// The workloads.
pub fn works() -> Vec<Workload> {
    VOICES
        .into_iter()
        .chain(EMITTERS)
        .map(|(_, work)| work)
        .collect()
}

/// A table for voices, and one for emitters.
pub fn write(contestants: &[Contestant], results: &Results) -> String {
    let voices = against_first(
        "W1 with more audible voices: nanoseconds per voice per frame, and in brackets as a multiple of the cost\n\
         at 256.",
        "Voices",
        &VOICES.map(|(count, work)| (count.to_string(), work)),
        contestants,
        results,
    );
    let rows = contestants.iter().flat_map(|it| emitter_rows(it, results));
    voices
        + &table(
            "W5 with fewer and more emitters, for the same 256 voices and one-shots. Nanoseconds are for each of the\n\
         game's 60 frames a second. The last column leaves out the fixed cost, and is level if growth is linear.",
            &[
                "Engine and mode",
                "Emitters",
                "Share of a core",
                "ns per emitter",
                "ns per added emitter",
            ],
            1,
            rows,
        )
}

fn emitter_rows(contestant: &Contestant, results: &Results) -> Vec<Vec<String>> {
    let (mut rows, mut before) = (Vec::new(), None);
    for (count, work) in EMITTERS {
        let Some(cost) = results.cost(contestant, work) else {
            continue;
        };
        let each_second = cost * w1::VOICES as f64 * f64::from(RATE);
        let (emitters, each_frame) = (count as f64, each_second / w5::FRAME_RATE as f64);
        let added = (before.replace((emitters, each_frame)))
            .map(|(fewer, less)| format!("{:.1}", (each_frame - less) / (emitters - fewer)));
        rows.push(vec![
            contestant.name(),
            count.to_string(),
            format!("{:.1}%", each_second / 1e9 * 100.0),
            format!("{:.1}", each_frame / emitters),
            added.unwrap_or_default(),
        ]);
    }
    rows
}
