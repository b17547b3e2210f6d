//! Sound tables, in rendered audio.

use super::{amplitude, under};

/// How many of 600 plays are heard at 0, -6 and -12 dB, and how many are silent.
fn tally(settings: &str, rows: &str) -> [usize; 4] {
    let mut rig = under(
        settings,
        &format!(r#"Sound() {{ Name("it"); SampleList() {{ {rows} }} }}"#),
    );
    for _ in 0..600 {
        let it = rig.audio.play("it");
        rig.run(0.016).audio.stop(it);
    }
    let mix = rig.mix();
    let heard = (0..600).map(|play| mix.gains_at(0.016 * f64::from(play) + 0.008)[0]);
    [1.0, amplitude(-6), amplitude(-12), 0.0]
        .map(|gain| heard.clone().filter(|it| (it - gain).abs() < 1e-4).count())
}

#[track_caller]
fn assert_about(counts: [usize; 4], expected: [usize; 4]) {
    let is_near = |(count, expected): (&usize, usize)| count.abs_diff(expected) <= expected.min(45);
    assert!(counts.iter().zip(expected).all(is_near), "{counts:?}");
    assert_eq!(counts.iter().sum::<usize>(), 600);
}

const THREE: &str = r#"Variant("flat", 1); Variant("flat", 0.5); Variant("flat", 0.25);"#;

#[test]
fn each_row_plays_at_its_own_volume_but_the_quirk_leaves_out_the_last() {
    assert_about(tally("", THREE), [200, 200, 200, 0]);
    assert_about(tally("LastSample(0);", THREE), [300, 300, 0, 0]);
    assert_about(
        tally("LastSample(0);", r#"Variant("flat", 0.5);"#),
        [0, 600, 0, 0],
    );
}

#[test]
fn a_row_that_fails_its_probability_is_silence_and_no_other_is_tried() {
    let rows = r#"Variant("flat", 1, 1); Variant("flat", 0.5, 0.5); Variant("flat", 0.25, 0);"#;
    assert_about(tally("", rows), [200, 100, 0, 300]);
}
