//! What `diff` says of differences that are in one stretch or one channel.

use serde_json::{Value, json};

use crate::diff::{after, assert_figures, differences, reference, scene};
use crate::picture::{AMBER, Colour, Picture};

#[test]
fn a_missing_sound_is_the_worst_moment_and_leaves_the_level_alone() {
    let desk = reference();
    scene(&desk, "b.wav", |index| {
        format!("vol {}", if index == 3 { 0.0 } else { 0.5 })
    });
    let found = differences(&desk, "a.wav b.wav --plot d.png", "matching");
    assert_figures(
        &found,
        &[("level_db", -6.02, 0.01), ("offset_ms", 0.0, 1e-3)],
    );
    let worst = &found["worst"][0];
    assert_figures(
        worst,
        &[
            ("from", 2.4, 0.06),
            ("to", 2.9, 0.45),
            ("channel", 0.0, 0.0),
        ],
    );

    // Blue is where A has more, and the brightest of it is the missing sound.
    let picture = Picture::read(&desk, "d.png");
    let panels = picture.panels();
    let missing = picture.stretches(&panels[1], [90, 180, 255]);
    assert!(
        (missing[0].start * 7.0 - 2.4).abs() < 0.1 && missing.last().unwrap().end * 7.0 < 3.6,
        "{missing:?}"
    );
    assert!(picture.stretches(&panels[1], AMBER).is_empty());
}

#[test]
fn a_missing_sound_that_also_plays_elsewhere_has_not_moved() {
    let desk = reference();
    desk.tool("sox", "a.wav one.wav trim 0.9 0.6");
    desk.tool("sox", "a.wav one.wav one.wav twice.wav");
    desk.tool("sox", "a.wav one.wav once.wav pad 0 0.6");
    let found = differences(&desk, "twice.wav once.wav", "matching");
    assert_figures(&found["worst"][0], &[("from", 7.6, 0.06)]);
    assert_eq!(found["worst"][0]["lag_ms"], Value::Null);
}

#[test]
fn what_follows_a_gap_or_a_cut_is_found_at_its_new_time() {
    let desk = reference();
    for (effects, lag, phrase) in [
        ("pad 0.25@4.2", 250.0, "250.0 ms later in B\n"),
        ("trim 0 =4.1 =4.22", -120.0, "120.0 ms earlier in B\n"),
    ] {
        let found = after(&desk, effects, "matching");
        assert_figures(&found, &[("offset_ms", 0.0, 1e-3)]);
        assert_figures(&found["worst"][0], &[("lag_ms", lag, 0.01)]);
        let said = desk.run("diff a.wav b.wav", 0);
        assert!(said.text().contains(phrase), "{}", said.text());
    }
}

#[test]
fn the_plot_has_no_residual_before_the_two_part() {
    /// The red of the residual, as it is drawn on a panel.
    const RESIDUAL: Colour = [133, 64, 68];
    let desk = reference();
    after(&desk, "pad 0.25@4.2", "matching");
    desk.run("diff a.wav b.wav --plot d.png", 0);
    let picture = Picture::read(&desk, "d.png");
    let levels = &picture.panels()[0];
    // The foot of the panel is left out, since there is always a line there.
    let left = picture.stretches(&(levels.start..levels.end - 2), RESIDUAL);
    assert!((left[0].start * 7.0 - 4.2).abs() < 0.1, "{left:?}");
}

#[test]
fn a_level_that_swings_both_ways_does_not_cancel() {
    let desk = reference();
    desk.tool("sox", "-R -n -r 32000 a.wav synth 4 pinknoise gain -9");
    let found = after(&desk, "tremolo 3 90", "matching");
    let worst = found["worst"][0]["db"].as_f64().unwrap();
    assert!(worst.abs() > 2.0, "{found:#}");
}

#[test]
fn a_change_of_balance_alone_has_no_worst_moment() {
    let found = after(&reference(), "remix 1 2v0.25", "matching");
    assert_figures(&found, &[("balance_db", -12.04, 0.01)]);
    assert_eq!(found["worst"], json!([]));
}

#[test]
fn a_lost_channel_is_named_and_leaves_the_spectrum_alone() {
    let desk = reference();
    let found = after(&desk, "remix 1 0", "matching");
    assert_eq!(
        [&found["silent_in_a"], &found["silent_in_b"]],
        [&json!([]), &json!([1])]
    );
    let said = desk.run("diff a.wav b.wav --max-spectrum 0.01", 0);
    assert!(said.text().contains("B is silent in right"));
    desk.run("diff a.wav b.wav --max-residual -40", 1)
        .mentions(&["silent in B"]);
    let found = differences(&desk, "b.wav a.wav", "matching");
    assert_eq!(found["silent_in_a"], json!([1]));
}
