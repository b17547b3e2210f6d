use crate::rig::*;

/// Plays a sound every `period` seconds, and returns the value that the left side has just after each.
/// The samples `1`, `2` and `3` are constant at that many sixteenths.
fn values(text: &str, seed: u64, count: usize, period: f64) -> (Vec<f64>, Engine) {
    let loader = (1..=3).fold(loader(text), |loader, number| {
        loader.file(
            format!("{number}.wav"),
            float_wav(&[&Signal::from_fn(RATE, 96, |_| f64::from(number) / 16.0)]),
        )
    });
    let mut rig = Rig::with(loader.load().unwrap(), Settings::default().seed(seed));
    for play in 0..count {
        rig.audio.at(play as f64 * period).play("it");
    }
    let left = rig.run(count as f64 * period + 0.01).mix().left;
    rig.audio.update();
    (
        (0..count)
            .map(|play| 16.0 * left.at(play as f64 * period + 0.001))
            .collect(),
        rig.audio,
    )
}

fn listed(properties: &str, arguments: [&str; 3]) -> String {
    let [a, b, c] = arguments;
    format!(
        r#"Sound() {{ Name("it"); {properties} SampleList() {{ Sample("1", {a}); Sample("2", {b}); Sample("3", {c}); }} }}"#
    )
}

fn share(values: &[f64], value: f64) -> f64 {
    values.iter().filter(|&&each| each == value).count() as f64 / values.len() as f64
}

/// Checks that values fill a range evenly.
#[track_caller]
fn assert_uniform(mut values: Vec<f64>, low: f64, high: f64) {
    values.sort_by(f64::total_cmp);
    for (quantile, tolerance) in [
        (0.0, 0.03),
        (0.25, 0.08),
        (0.5, 0.08),
        (0.75, 0.08),
        (1.0, 0.03),
    ] {
        let value = values[((values.len() - 1) as f64 * quantile) as usize];
        assert_near!(
            value,
            low + (high - low) * quantile,
            tolerance * (high - low),
            "at quantile {quantile}"
        );
    }
}

#[test]
fn samples_are_drawn_by_their_relative_weights() {
    let (picks, _) = values(&listed("", ["30", "0", "10"]), 0, 3000, 0.004);
    assert_near!(share(&picks, 1.0), 0.75, 0.025);
    assert_eq!(share(&picks, 2.0), 0.0);
    assert_near!(share(&picks, 3.0), 0.25, 0.025);
    assert!(picks.windows(2).any(|pair| pair == [3.0, 3.0]));
}

#[test]
fn cycle_1_goes_in_order_from_a_random_entry_and_cycle_2_from_the_first() {
    let mut firsts = Vec::new();
    for seed in 0..12 {
        let (picks, _) = values(
            &listed("CyclePlayback(1);", ["1", "1", "1"]),
            seed,
            5,
            0.004,
        );
        assert!(
            picks.windows(2).all(|pair| pair[1] == pair[0] % 3.0 + 1.0),
            "{picks:?}"
        );
        firsts.push(picks[0]);
    }
    assert!([1.0, 2.0, 3.0].iter().all(|first| firsts.contains(first)));
    assert_eq!(
        values(&listed("CyclePlayback(2);", ["0", "1", "99"]), 7, 5, 0.004).0,
        [1.0, 2.0, 3.0, 1.0, 2.0]
    );
}

#[test]
fn cycle_3_takes_the_next_entry_in_place_of_a_repeat() {
    let (picks, _) = values(
        &listed("CyclePlayback(3);", ["1", "1", "1"]),
        0,
        3000,
        0.004,
    );
    let steps: Vec<f64> = picks
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).rem_euclid(3.0))
        .collect();
    assert_eq!(share(&steps, 0.0), 0.0);
    assert_near!(share(&steps, 1.0), 2.0 / 3.0, 0.03);
}

#[test]
fn an_entry_waits_out_its_own_interval_while_later_ones_stand_in() {
    let (picks, audio) = values(
        &listed("", ["1, 0.045, 0", "0, 0.025, 0", "0, 9, 0"]),
        0,
        8,
        0.01,
    );
    assert_eq!(picks, [1.0, 2.0, 3.0, 0.0, 2.0, 1.0, 0.0, 2.0]);
    assert_eq!(audio.count(Reason::SampleInterval), 2);
}

/// The seconds between one play that is heard and the next, when one is tried every 4 ms.
fn gaps(text: &str) -> Vec<f64> {
    let (picks, _) = values(text, 0, 15_000, 0.004);
    let heard: Vec<usize> = (0..picks.len())
        .filter(|&play| picks[play] == 1.0)
        .collect();
    heard
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) as f64 * 0.004)
        .collect()
}

#[test]
fn intervals_deviate_by_plus_or_minus_their_whole_value() {
    assert_uniform(
        gaps(&sound(
            "it",
            "1",
            "PlayInterval(0.2); PlayIntervalDev(0.1);",
        )),
        0.102,
        0.302,
    );
    assert_uniform(gaps(&listed("", ["1, 0.2, 0.1", "0", "0"])), 0.102, 0.302);
}

#[test]
fn play_interval_refuses_plays_that_come_too_soon() {
    let (picks, audio) = values(&sound("it", "1", "PlayInterval(0.03);"), 0, 7, 0.01);
    assert_eq!(picks, [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    assert_eq!(audio.count(Reason::Interval), 4);
}

#[test]
fn play_probability_thins_plays_and_a_failed_roll_uses_up_the_interval() {
    let (picks, audio) = values(
        &sound("it", "1", "PlayProbability(0.3); PlayInterval(0.006);"),
        0,
        4000,
        0.004,
    );
    assert!(picks.iter().skip(1).step_by(2).all(|&pick| pick == 0.0));
    assert_near!(share(&picks, 1.0), 0.15, 0.015);
    assert_eq!(
        audio.count(Reason::Probability) as f64,
        2000.0 - 4000.0 * share(&picks, 1.0)
    );
    assert_eq!(
        share(
            &values(&sound("it", "1", "PlayProbability(0);"), 0, 200, 0.004).0,
            0.0
        ),
        1.0
    );
}

#[test]
fn gain_deviates_by_plus_or_minus_its_whole_value() {
    assert_uniform(
        values(
            &sound("it", "1", "Gain(0.6); GainDev(0.2);"),
            0,
            1000,
            0.004,
        )
        .0,
        0.4,
        0.8,
    );
}

/// Plays a sound every 20 ms, stopping the one before, and measures 10 ms of each.
fn each_play(text: &str, measure: fn(Signal) -> f64) -> Vec<f64> {
    let mut rig = Rig::new(text);
    let starts = || (0..500).map(|play| 0.02 * f64::from(play));
    for start in starts() {
        rig.audio.at(start).stop("it");
        rig.audio.at(start).play("it");
    }
    let left = rig.run(10.1).mix().left;
    starts()
        .map(|start| measure(left.during(start + 0.008..start + 0.018)))
        .collect()
}

#[test]
fn pitch_is_a_rate_ratio_that_deviates_by_plus_or_minus_its_whole_value() {
    assert_uniform(
        each_play(&sound("it", "tone", "Pitch(1.5); PitchDev(0.5);"), |play| {
            play.frequency()
        }),
        1000.0,
        2000.0,
    );
}

#[test]
fn random_play_pos_starts_anywhere_in_the_sample() {
    let playheads = |properties| {
        each_play(&sound("it", "slope", properties), |play| {
            play.at(0.0) / LEVEL
        })
    };
    assert_uniform(playheads("RandomPlayPos(1); Looping(1);"), 0.0, 1.0);
    assert!(
        playheads("Looping(1);")
            .iter()
            .all(|playhead| (playhead - 0.008).abs() < 1e-5)
    );
}

#[test]
fn a_seed_fixes_the_choices() {
    let picks = |seed| values(&listed("", ["1", "1", "1"]), seed, 40, 0.004).0;
    assert_eq!(picks(5), picks(5));
    assert_ne!(picks(5), picks(6));
}

#[test]
fn an_unknown_sound_or_a_missing_sample_is_refused_by_name_and_the_rest_plays() {
    let text = sound("broken", "absent", "")
        + &sound("it", "flat", "")
        + "Sound() { Name(\"template\"); }";
    let mut rig = Rig::with(bank(&text), Settings::default());
    for name in ["Typo", "broken", "template", "it"] {
        rig.audio.play(name);
    }
    let events = rig.run(0.1).events();
    let told: Vec<_> = events
        .iter()
        .map(|event| {
            format!(
                "{} {:?} {:?}",
                event.sound(),
                event.sample(),
                event.outcome()
            )
        })
        .collect();
    assert_eq!(
        told,
        [
            "Typo None Refused(UnknownSound)",
            "broken Some(\"absent\") Refused(MissingSample)",
            "template None Refused(MissingSample)",
            "it Some(\"flat\") Started"
        ]
    );
    assert_gains(rig.mix().gains_at(0.05), [1.0; 2]);
}

#[test]
fn a_sound_is_heard_with_what_it_inherits_wherever_inherit_stands() {
    let text = r#"Sound() { Name("it"); Pan(0.5); Inherit("base"); }"#.to_owned()
        + &sound("base", "flat", "Gain(0.5); Pan(-1);");
    let mut rig = Rig::new(&text);
    rig.audio.play("it");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [0.25, 0.5]);
}
