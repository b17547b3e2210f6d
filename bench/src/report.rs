//! The head of the report, and Markdown tables.

use std::num::NonZeroUsize;

use crate::contestant::Contestant;

/// The machine, the engines with their versions, and why any are `absent`.
pub fn heading(contestants: &[Contestant], absent: &[String], rounds: NonZeroUsize) -> String {
    let note = |it: &Contestant| format!("- {} {}: {}\n", it.engine, it.version, it.note);
    let mut notes: Vec<String> = contestants.iter().map(note).collect();
    notes.dedup();
    notes.extend(absent.iter().map(|why| format!("- {why}\n")));
    format!(
        "Processor: {}. Rounds: {rounds}; slow work sits some out.\n\n{}",
        processor(),
        notes.concat()
    )
}

/// The processor's name.
pub fn processor() -> String {
    described_processor().unwrap_or_else(|| "unknown".into())
}

/// Virtual machines often give a vague name, so the family and model go with it.
fn described_processor() -> Option<String> {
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

/// A table under a paragraph, with its first `labels` columns set left and the others right. With no
/// rows there is neither.
pub fn table(
    paragraph: &str,
    heads: &[impl AsRef<str>],
    labels: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.into_iter().map(line).collect();
    if body.is_empty() {
        return body;
    }
    let rule = "|---".repeat(labels) + &"|---:".repeat(heads.len() - labels);
    let heads = line(heads.iter().map(|head| head.as_ref().into()).collect());
    format!("\n{paragraph}\n\n{heads}{rule}|\n{body}")
}

/// A cost with a ratio in brackets, or as much of that as was measured.
pub fn cost_and_ratio(cost: Option<f64>, ratio: impl FnOnce(f64) -> Option<f64>) -> String {
    match cost.map(|cost| (cost, ratio(cost))) {
        Some((cost, Some(ratio))) => format!("{cost:.2} ({ratio:.2}x)"),
        Some((cost, None)) => format!("{cost:.2}"),
        None => String::new(),
    }
}

/// Decibels, with a true minus sign.
pub fn level(decibels: f64, places: usize) -> String {
    format!("{decibels:.places$}").replace('-', "−")
}
