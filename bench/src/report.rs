//! The results, in Markdown.

use std::num::NonZeroUsize;

use crate::contestant::{Grade, Role};
use crate::race::Standing;
use crate::workloads::{w1, w2, w5};

/// How many times as fast as its baseline Clangor's cubic mode should be.
const TARGET: f64 = 4.0;

/// The machine, a table for each kind of work, the notes on each engine, and the verdicts.
pub fn write(standings: &[Standing], rounds: NonZeroUsize) -> String {
    let mut notes: Vec<String> = standings
        .iter()
        .map(|standing| &standing.contestant)
        .map(|it| format!("- {} {}: {}\n", it.engine, it.version, it.note))
        .collect();
    notes.dedup();
    let tables = [
        plain(standings),
        with_effects(standings),
        crowded(standings),
    ];
    format!(
        "Processor: {}. Rounds: {rounds}.\n\n\
         Times are median nanoseconds per voice per frame. Speed is as a multiple of the mode in the\n\
         Against column. Every voice was found in every output.\n\n{}{}\n{}\n\n{}\n",
        processor().unwrap_or_else(|| "unknown".into()),
        tables.concat(),
        notes.concat(),
        verdict(standings, w1::MOVING),
        verdict(standings, w2::NAME),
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

fn plain(standings: &[Standing]) -> String {
    let heads = ["THD+N 1k / 10k, dB", "Alias, dB"];
    table(standings, &[w1::MOVING, w1::STILL], &heads, |standing| {
        let it = &standing.quality;
        let thd_n = format!("{:.0} / {:.0}", it.thd_n_1k, it.thd_n_10k);
        vec![thd_n, format!("{:.1}", it.alias)]
    })
}

fn with_effects(standings: &[Standing]) -> String {
    let heads = ["At the cutoff, dB", "Tail, dB", "Decay, s"];
    table(standings, &[w2::NAME], &heads, |standing| {
        let figures = (standing.effects.iter()).flat_map(|it| [it.at_cutoff, it.tail, it.decay]);
        figures.map(|figure| format!("{figure:.1}")).collect()
    })
}

fn crowded(standings: &[Standing]) -> String {
    table(standings, &[w5::NAME], &[], |_| Vec::new())
}

/// A row for each contestant that played any of `works`, ending in `more` cells under `more_heads`.
/// With no rows there is no table.
fn table(
    standings: &[Standing],
    works: &[&str],
    more_heads: &[&str],
    more: impl Fn(&Standing) -> Vec<String>,
) -> String {
    let mut works = works.to_vec();
    works.retain(|work| standings.iter().any(|it| it.cost(work).is_some()));
    let Some(&first) = works.first() else {
        return String::new();
    };
    let mut heads = vec!["Engine and mode".to_owned(), "Against".into()];
    for work in &works {
        heads.extend([format!("{work}, ns"), "Speed".into()]);
    }
    heads.extend(more_heads.iter().map(|&head| head.to_owned()));
    let mut table = row(&heads) + "|---|---|" + &"---:|".repeat(heads.len() - 2) + "\n";
    for standing in standings.iter().filter(|it| it.cost(first).is_some()) {
        let against = yardstick(standings, standing, first).map(|(name, _)| name);
        let mut cells = vec![standing.contestant.name(), against.unwrap_or_default()];
        for work in &works {
            let cost = standing.cost(work).map(|cost| format!("{cost:.2}"));
            let speed = speed(standings, standing, work).map(|speed| format!("{speed:.2}x"));
            cells.extend([cost, speed].map(Option::unwrap_or_default));
        }
        cells.extend(more(standing));
        table += &row(&cells);
    }
    table + "\n"
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn find(standings: &[Standing], role: Role, grade: Grade) -> impl Iterator<Item = &Standing> {
    let fits = move |it: &&Standing| (it.contestant.role, it.contestant.grade) == (role, grade);
    standings.iter().filter(fits)
}

/// The name and the cost of what a contestant's time on `work` is compared with, if that was run.
fn yardstick(standings: &[Standing], of: &Standing, work: &str) -> Option<(String, f64)> {
    let baseline = |grade| find(standings, Role::Baseline, grade).next();
    if work == w5::NAME {
        // No peer can play it, so it is held to the least that one pays for as many moving voices.
        let base = baseline(Grade::Linear)?;
        let name = format!("{} on {}", base.contestant.name(), w1::MOVING);
        return Some((name, base.cost(w1::MOVING)?));
    }
    let base = baseline(of.contestant.grade)?;
    Some((base.contestant.name(), base.cost(work)?))
}

fn speed(standings: &[Standing], of: &Standing, work: &str) -> Option<f64> {
    Some(yardstick(standings, of, work)?.1 / of.cost(work)?)
}

/// An answer for each of Clangor's paths.
fn verdict(standings: &[Standing], work: &str) -> String {
    let answer = |subject: &Standing| {
        let speed = speed(standings, subject, work)?;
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
        "Is Clangor cubic at least {TARGET} times as fast as OpenAL Soft's cubic on {work}?\n\n{}",
        answers.join("\n")
    )
}
