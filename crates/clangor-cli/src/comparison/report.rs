//! The findings, as text and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::differences::Residual;
use super::moments::Moment;
use super::numbers::power_ratio;
use super::{Basis, Comparison, Description, Findings, Verdict};
use crate::console::counted;

/// With a residual above this many decibels, a tenth of B is not in A.
const LARGE_RESIDUAL: f64 = -10.0;

/// One sentence that says how the two are related.
pub fn headline(comparison: &Comparison) -> &'static str {
    match &comparison.verdict {
        Verdict::Silent([true, true]) => "Both are silent, so there is nothing to compare.",
        Verdict::Silent([true, _]) => "A is silent, so there is nothing to compare.",
        Verdict::Silent(_) => "B is silent, so there is nothing to compare.",
        Verdict::Unrelated => "The two are unrelated: no offset or pitch makes them alike.",
        Verdict::Identical(_) => "The two are identical, sample for sample.",
        Verdict::Related(findings) => match findings.alignment.basis {
            Basis::Waveforms => match &findings.differences.residual {
                Some(it) if it.decibels > LARGE_RESIDUAL => {
                    "The waveforms line up, but only in part."
                }
                _ => "The waveforms line up.",
            },
            Basis::Attacks => {
                "The sounds line up but their waveforms do not, so times are approximate."
            }
            Basis::Spectra => "The two have similar sounds, but not at the same times.",
        },
    }
}

/// A number with its sign, which is `+` for whatever rounds to 0.
pub fn signed(value: f64, decimals: usize) -> String {
    format!("{:+.decimals$}", rounded(value, decimals))
}

fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10.0_f64.powi(decimals as i32);
    // Adding 0 turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

pub fn frequency(hertz: f64) -> String {
    match hertz < 995.0 {
        true => format!("{hertz:.0} Hz"),
        false => format!("{} kHz", rounded(hertz / 1e3, 1)),
    }
}

/// The number, and what its sign means unless it rounds to 0.
fn explained(value: f64, decimals: usize, unit: &str, [less, more]: [&str; 2]) -> String {
    let number = format!("{} {unit}", signed(value, decimals));
    match rounded(value, decimals) {
        0.0 => number,
        ..0.0 => format!("{number}: B is {less}"),
        _ => format!("{number}: B is {more}"),
    }
}

/// Each measure's name and value.
pub fn measures(comparison: &Comparison, findings: &Findings) -> Vec<(&'static str, String)> {
    let Findings {
        alignment,
        differences,
        ..
    } = findings;
    let (time_decimals, speed_decimals, pitch_decimals) = match alignment.basis {
        Basis::Waveforms => (3, 1, 2),
        _ => (0, 0, 1),
    };
    let time = |it| explained(it, time_decimals, "ms", ["earlier", "later"]);
    let speed = |ppm: f64| match ppm.abs() < 1e4 {
        true => explained(ppm, speed_decimals, "ppm", ["slower", "faster"]),
        false => explained(ppm / 1e4, pitch_decimals, "%", ["slower", "faster"]),
    };
    let pitch = explained(
        alignment.cents,
        pitch_decimals,
        "cents",
        ["lower", "higher"],
    );
    let level = explained(differences.level, 2, "dB", ["quieter", "louder"]);
    let balance = |it| explained(it, 2, "dB", ["more to the left", "more to the right"]);
    let residual = |it: &Residual| match rounded(100.0 * power_ratio(it.decibels), 1) {
        0.0 => format!("{:.1} dB", it.decibels),
        percent => format!(
            "{:.1} dB: {percent:.1}% of B's energy is not A's waveform",
            it.decibels
        ),
    };
    let measures = [
        ("Time", findings.offset_milliseconds().map(time)),
        ("Speed", findings.speed_ppm().map(speed)),
        ("Pitch", Some(pitch)),
        ("Level", Some(level)),
        ("Balance", differences.balance.map(balance)),
        ("Channels", channels(comparison, findings)),
        ("Residual", differences.residual.as_ref().map(residual)),
    ];
    let present = measures
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)));
    present.collect()
}

fn channel_name(findings: &Findings, channel: usize) -> String {
    match findings.pairing.sources.len() {
        2 => ["left", "right"][channel].to_owned(),
        _ => format!("channel {}", channel + 1),
    }
}

fn channels(comparison: &Comparison, findings: &Findings) -> Option<String> {
    let (pairing, mut notes) = (&findings.pairing, Vec::new());
    if comparison.files[0].channels != comparison.files[1].channels {
        notes.push("compared as stereo".to_owned());
    }
    for (dead, file) in findings.differences.dead.iter().zip(["A", "B"]) {
        let names: Vec<_> = dead.iter().map(|&it| channel_name(findings, it)).collect();
        if !names.is_empty() {
            notes.push(format!("{file} is silent in {}", names.join(", ")));
        }
    }
    if pairing.sources == [1, 0] {
        notes.push("left and right are swapped".to_owned());
    } else if !pairing.is_straight() {
        let order: Vec<_> = pairing
            .sources
            .iter()
            .map(|it| (it + 1).to_string())
            .collect();
        notes.push(format!("A's channels are B's {}", order.join(", ")));
    }
    let inverted = (0..pairing.inverted.len()).filter(|&it| pairing.inverted[it] == Some(true));
    let inverted: Vec<_> = inverted.map(|it| channel_name(findings, it)).collect();
    if !inverted.is_empty() {
        notes.push(match pairing.inverted.contains(&Some(false)) {
            true => format!("polarity is inverted in {}", inverted.join(", ")),
            false => "polarity is inverted".to_owned(),
        });
    }
    (!notes.is_empty()).then(|| notes.join("; "))
}

/// Such as `2.10 to 2.45 s`.
pub fn when(moment: &Moment) -> String {
    format!("{:.2} to {:.2} s", moment.seconds.start, moment.seconds.end)
}

/// Such as `-6.0 dB near 500 Hz, left`.
pub fn what(findings: &Findings, moment: &Moment) -> String {
    let text = match moment.lag.map(|it| 1e3 * it) {
        Some(lag @ ..0.0) => format!("{:.1} ms earlier in B", -lag),
        Some(lag) => format!("{lag:.1} ms later in B"),
        None => format!(
            "{} dB near {}",
            signed(moment.band.difference, 1),
            frequency(moment.band.hertz)
        ),
    };
    match moment.is_lag_shared || findings.pairing.sources.len() == 1 {
        true => text,
        false => format!("{text}, {}", channel_name(findings, moment.channel)),
    }
}

pub fn file(file: &Description) -> String {
    let channels = counted(file.channels, "channel");
    let Description {
        path,
        rate,
        seconds,
        ..
    } = file;
    format!("{} ({seconds:.3} s, {rate} Hz, {channels})", path.display())
}

pub fn write(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let [a, b] = comparison.files.each_ref().map(file);
    writeln!(out, "A: {a}\nB: {b}\n{}", headline(comparison))?;
    let Verdict::Related(findings) = &comparison.verdict else {
        return Ok(());
    };
    writeln!(out)?;
    let mut line = |name: &str, value: &str| writeln!(out, "{name:<10}{value}");
    for (name, value) in measures(comparison, findings) {
        line(name, &value)?;
    }
    let Findings {
        overlap,
        unmatched: [a, b],
        differences,
        ..
    } = findings;
    let mut shared = format!("{:.3} to {:.3} s of A", overlap.start, overlap.end);
    if a.max(*b) >= 0.05 {
        shared += &format!(", which leaves out {a:.1}% of A's energy and {b:.1}% of B's");
    }
    line("Compared", &shared)?;

    let bands = || differences.spectrum.iter();
    let names = bands().map(|band| format!("{:>8}", frequency(band.hertz)));
    line("Spectrum", &names.collect::<String>())?;
    let values = bands().map(|band| format!("{:>8}", signed(band.difference, 1)));
    line("  in dB", &values.collect::<String>())?;
    for (index, moment) in differences.moments.iter().enumerate() {
        let text = format!("{}: {}", when(moment), what(findings, moment));
        line(if index == 0 { "Worst" } else { "" }, &text)?;
    }
    Ok(())
}

pub fn json(comparison: &Comparison) -> Value {
    let [a, b] = comparison.files.each_ref().map(|file| {
        let Description { path, rate, channels, seconds } = file;
        json!({ "file": path.to_string_lossy(), "rate": rate, "channels": channels, "seconds": seconds })
    });
    let verdict = match &comparison.verdict {
        Verdict::Silent(_) => "silent",
        Verdict::Unrelated => "unrelated",
        Verdict::Identical(_) => "identical",
        Verdict::Related(findings) => match findings.alignment.basis {
            Basis::Waveforms => "matching",
            Basis::Attacks => "alike",
            Basis::Spectra => "untimed",
        },
    };
    json!({
        "verdict": verdict,
        "message": headline(comparison),
        "a": a,
        "b": b,
        "differences": comparison.findings().map(findings_json),
    })
}

fn findings_json(findings: &Findings) -> Value {
    let Findings {
        alignment,
        differences,
        pairing,
        overlap,
        unmatched,
    } = findings;
    let level = |decibels: f64| rounded(decibels, 3);
    let spectrum = differences.spectrum.iter();
    let spectrum = spectrum.map(|band| json!({ "hz": band.hertz, "db": level(band.difference) }));
    let worst = differences.moments.iter().map(|moment| {
        json!({
            "from": rounded(moment.seconds.start, 4),
            "to": rounded(moment.seconds.end, 4),
            "size_db": level(moment.size),
            "hz": moment.band.hertz.round(),
            "db": level(moment.band.difference),
            "channel": moment.channel,
            "lag_ms": moment.lag.map(|it| rounded(1e3 * it, 3)),
        })
    });
    json!({
        "offset_ms": findings.offset_milliseconds().map(|it| rounded(it, 5)),
        "speed_ppm": findings.speed_ppm().map(|it| rounded(it, 3)),
        "pitch_cents": rounded(alignment.cents, 4),
        "level_db": level(differences.level),
        "energy_db": level(differences.energy),
        "balance_db": differences.balance.map(level),
        "residual_db": differences.residual.as_ref().map(|it| level(it.decibels)),
        "channels": pairing.sources,
        "inverted": pairing.inverted,
        "silent_in_a": differences.dead[0],
        "silent_in_b": differences.dead[1],
        "overlap": [rounded(overlap.start, 6), rounded(overlap.end, 6)],
        "unmatched_percent": unmatched.map(|it| rounded(it, 3)),
        "spectrum": spectrum.collect::<Value>(),
        "worst": worst.collect::<Value>(),
    })
}
