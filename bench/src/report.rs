//! The results, in Markdown.

use std::num::NonZeroUsize;

use crate::contestant::{Grade, Role};
use crate::race::Standing;
use crate::workloads::{Workload, w1};

/// How many times as fast as its baseline Clangor's cubic mode should be.
const TARGET: f64 = 4.0;

/// The machine, the table, the notes on each engine, and the verdict.
pub fn write(standings: &[Standing], workloads: &[Workload], rounds: NonZeroUsize) -> String {
    let mut notes: Vec<String> = standings
        .iter()
        .map(|standing| &standing.contestant)
        .map(|it| format!("- {} {}: {}\n", it.engine, it.version, it.note))
        .collect();
    notes.dedup();
    format!(
        "Processor: {}. Rounds: {rounds}.\n\n\
         Times are median nanoseconds per voice per frame. Speed is as a multiple of the mode in the\n\
         Against column. Every voice was found in every output.\n\n{}\n{}\n{}\n",
        processor().unwrap_or_else(|| "unknown".into()),
        table(standings, workloads),
        notes.concat(),
        verdict(standings, workloads),
    )
}

/// Virtual machines often give a vague name, so the family and model go with it.
fn processor() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find_map(|(key, value)| (key.trim() == name).then_some(value.trim()))
    };
    let name = field("model name")?;
    Some(match field("cpu family").zip(field("model")) {
        Some((family, model)) => format!("{name} (family {family}, model {model})"),
        None => name.into(),
    })
}

fn table(standings: &[Standing], workloads: &[Workload]) -> String {
    let mut heads = vec!["Engine and mode".to_owned(), "Against".into()];
    for workload in workloads {
        heads.extend([format!("{}, ns", workload.name), "Speed".into()]);
    }
    heads.extend(["THD+N 1k / 10k, dB".into(), "Alias, dB".into()]);
    let mut table = row(&heads) + "|---|---|" + &"---:|".repeat(heads.len() - 2) + "\n";
    for standing in standings {
        let base = baseline(standings, standing);
        let against = base.map(|base| base.contestant.name());
        let mut cells = vec![standing.contestant.name(), against.unwrap_or_default()];
        for workload in 0..workloads.len() {
            let cost = standing.cost(workload);
            let speed = base.map(|base| format!("{:.2}x", base.cost(workload) / cost));
            cells.extend([format!("{cost:.2}"), speed.unwrap_or_default()]);
        }
        let quality = &standing.quality;
        cells.push(format!(
            "{:.0} / {:.0}",
            quality.thd_n_1k, quality.thd_n_10k
        ));
        cells.push(format!("{:.1}", quality.alias));
        table += &row(&cells);
    }
    table
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn find(standings: &[Standing], role: Role, grade: Grade) -> impl Iterator<Item = &Standing> {
    let fits = move |it: &&Standing| (it.contestant.role, it.contestant.grade) == (role, grade);
    standings.iter().filter(fits)
}

fn baseline<'a>(standings: &'a [Standing], of: &Standing) -> Option<&'a Standing> {
    find(standings, Role::Baseline, of.contestant.grade).next()
}

/// An answer for each of Clangor's paths.
fn verdict(standings: &[Standing], workloads: &[Workload]) -> String {
    let moving = workloads.iter().position(|it| it.name == w1::MOVING);
    let answer = |subject: &Standing| {
        let speed = baseline(standings, subject)?.cost(moving?) / subject.cost(moving?);
        let word = if speed >= TARGET { "yes" } else { "no" };
        let name = subject.contestant.name();
        Some(format!("- {name}: **{word}**, {speed:.2}x"))
    };
    let subjects = find(standings, Role::Subject, Grade::Cubic);
    let mut answers: Vec<String> = subjects.filter_map(answer).collect();
    if answers.is_empty() {
        answers.push("- Not measured: the filters left out one of the two, or that work.".into());
    }
    format!(
        "Is Clangor cubic at least {TARGET} times as fast as OpenAL Soft's cubic on {}?\n\n{}",
        w1::MOVING,
        answers.join("\n")
    )
}
