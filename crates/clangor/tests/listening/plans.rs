use crate::rig::*;

/// Plays `it` from one project for 0.32 s, and then from another.
fn swap(before: &str, after: Bank) -> (Rig, InstanceId) {
    let mut rig = Rig::new(before);
    let it = rig.audio.play("it");
    rig.run(0.32).audio.set_bank(after).unwrap();
    rig.run(0.4);
    (rig, it)
}

#[test]
fn a_swap_that_changes_nothing_heard_changes_no_byte() {
    let it = sound(
        "it",
        "slope",
        "Pitch(0.9); PitchDev(0.1); GainDev(0.3); Bus(\"b\");",
    ) + "Bus() { Name(\"b\"); Gain(0.5); }";
    let mut unswapped = Rig::new(&it);
    unswapped.audio.play("it");
    // Every index is different in the new plan.
    let (swapped, _) = swap(
        &it,
        bank(&(sound("new", "a", "") + "Bus() { Name(\"first\"); Gain(0); }" + &it)),
    );
    assert_eq!(swapped.mix().left, unswapped.run(0.72).mix().left);
}

#[test]
fn a_playing_sound_keeps_its_place_and_glides_to_its_new_values() {
    let (rig, _) = swap(
        &sound("it", "slope", ""),
        bank(&sound("it", "slope", "Gain(0.25); Pan(1);")),
    );
    let mix = rig.mix();
    assert_gains(mix.gains_at(0.3), [0.3, 0.3]);
    assert_gains(mix.gains_at(0.6), [0.0, 0.15]);
    assert!(mix.left.largest_step() < 0.4 * LEVEL / 2000.0);

    let (rig, _) = swap(
        &sound("it", "tone", ""),
        bank(&sound("it", "tone", "Pitch(1.5);")),
    );
    assert_near!(rig.mix().left.during(0.4..0.7).frequency(), 1500.0, 0.01);
}

#[test]
fn a_sound_that_the_new_bank_lacks_fades_and_says_so() {
    let (mut rig, it) = swap(
        &sound("it", "flat", "Looping(1);"),
        bank(&sound("other", "a", "")),
    );
    assert_eq!(
        outcomes(&rig.events(), it),
        [Outcome::Started, Outcome::Ended(Reason::Unloaded)]
    );
    assert_eq!(rig.mix().left.sounding().end, 15_360 + 240);
    assert!(rig.mix().left.largest_step() < LEVEL / 240.0);
}

#[test]
fn changed_audio_is_crossfaded_in_at_the_same_time_into_the_sample() {
    let text = sound("it", "slope", "");
    let steeper = Signal::from_fn(24_000, 24_000, |frame| {
        2.0 * LEVEL * frame as f64 / 24_000.0
    });
    let edited = Bank::loader()
        .file("it.snd", text.as_str())
        .file("slope.wav", float_wav(&[&steeper]));
    let mix = swap(&text, edited.load().unwrap()).0.mix();
    assert_gains(mix.gains_at(0.6), [1.2; 2]);
    assert!(mix.left.largest_step() < LEVEL / 240.0);
}

#[test]
fn a_loop_takes_its_new_sample_and_a_one_shot_finishes_with_its_old_one() {
    for (properties, hertz) in [("Looping(1);", 700.0), ("", 400.0)] {
        let (rig, _) = swap(
            &sound("it", "a", properties),
            bank(&sound("it", "b", properties)),
        );
        assert_near!(rig.mix().left.during(0.4..0.7).frequency(), hertz, 0.01);
    }
}

#[test]
fn a_loop_that_stops_looping_plays_out_its_lap() {
    let (mut rig, it) = swap(
        &sound("it", "flat", "Looping(1); Pitch(4);"),
        bank(&sound("it", "flat", "Pitch(4);")),
    );
    let events = rig.events();
    assert_eq!(
        (events[1].instance(), events[1].outcome(), events[1].time()),
        (it, Outcome::Ended(Reason::Finished), 0.5)
    );
    assert_gains(rig.mix().gains_at(0.49), [1.0; 2]);
}

#[test]
fn faders_intervals_and_list_positions_survive_a_swap() {
    let text = r#"Bus() { Name("b"); } Sound() { Name("it"); Bus("b"); CyclePlayback(2); PlayInterval(1.1);
        SampleList() { Sample("a", 1); Sample("b", 1); } }"#;
    let mut rig = Rig::new(text);
    rig.audio.set_bus_gain("b", 0.5);
    for time in [0.0, 1.0, 1.2] {
        rig.audio.at(time).play("it");
    }
    rig.run(0.5)
        .audio
        .set_bank(bank(
            &(sound("new", "c", "") + "Bus() { Name(\"a\"); }" + text),
        ))
        .unwrap();
    let left = rig.run(1.1).mix().left;
    assert_eq!(left.during(1.01..1.19).peak(), 0.0);
    assert_near!(left.during(1.3..1.5).level_of(700.0), 0.5 * LEVEL, 1e-4);
}

#[test]
fn switching_profile_changes_the_capacities_under_playing_sounds() {
    let big = "Profile() { Name(\"big\"); Voices(600); Instances(30000); }";
    let mut rig = Rig::new(
        &(sound("it", "flat", "Looping(1); Gain(0.001);")
            + &profile("Voices(4); Instances(600);")
            + big),
    );
    let first = rig.audio.play("it");
    (1..600).for_each(|_| _ = rig.audio.play("it"));
    rig.run(0.1).audio.set_profile("big").unwrap();
    (0..20_000).for_each(|_| _ = rig.audio.play("it"));
    rig.run(0.3).audio.set_profile("test").unwrap();
    let mix = rig.run(0.1).mix();
    for (time, voices) in [(0.05, 4.0), (0.35, 600.0), (0.48, 4.0)] {
        assert_gains(mix.gains_at(time), [0.001 * voices; 2]);
    }
    assert_eq!(rig.audio.instances(), 20_600);
    assert!(rig.audio.playhead(first).unwrap() > 0.4);
}

#[test]
fn an_unknown_profile_or_law_lists_the_known_ones() {
    let mut rig = Rig::with(
        bank(&(sound("it", "flat", "") + &profile("Law(\"asherons\");"))),
        Settings::default(),
    );
    let error = rig.audio.set_profile("classic").unwrap_err().to_string();
    assert!(
        ["`classic`", "`modern`", "`test`"]
            .iter()
            .all(|name| error.contains(name)),
        "{error}"
    );
    let [problem] = rig.audio.diagnostics() else {
        panic!()
    };
    assert_eq!(problem.suggestion(), Some("asheron"));
    assert!(problem.to_string().contains(
        "`modern`, `battlefront`, `battletech`, `asheron`, `dothack`, `thug`, `thug-xbox`"
    ));
    rig.audio.play("it");
    assert_gains(rig.run(0.02).mix().gains_at(0.0), [1.0; 2]);
}

#[test]
fn the_renderer_frees_nothing_even_when_the_engine_has_gone() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    rig.audio.play("it");
    rig.run(0.1)
        .audio
        .set_bank(bank(&sound("it", "a", "")))
        .unwrap();
    rig.run(0.1).audio.update();
    let Rig {
        audio,
        mut renderer,
        ..
    } = rig;
    drop(audio);
    let mut out = vec![0.0; 96_000];
    assert_no_alloc::assert_no_alloc(|| renderer.render(&mut out));
    assert_eq!((f64::from(out[100]), out[95_000]), (LEVEL, 0.0));
}

#[test]
fn a_bank_in_another_language_changes_the_line_that_is_playing() {
    let text =
        sound("line", "hello", "") + r#"Language() { Name("en"); } Language() { Name("fr"); }"#;
    let wav = |hertz| float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 1.0)]);
    let files = Bank::loader()
        .file("it.snd", text)
        .file("en/hello.wav", wav(400.0))
        .file("fr/hello.wav", wav(700.0));
    let mut rig = Rig::with(files.clone().load().unwrap(), Settings::default());
    rig.audio.play("line");
    rig.run(0.3)
        .audio
        .set_bank(files.language("fr").load().unwrap())
        .unwrap();
    let mix = rig.run(0.3).mix().left;
    assert_eq!(
        [0.05..0.25, 0.35..0.55].map(|time| tones(mix.during(time))),
        [[true, false, false], [false, true, false]]
    );
}

#[test]
fn a_line_that_a_language_lacks_is_heard_from_its_fallback() {
    for (fallback, heard) in [
        ("", [true, false, false]),
        (r#"Fallback("french");"#, [false, true, false]),
    ] {
        let languages = format!(
            r#"Language() {{ Name("en"); }} Language() {{ Name("french"); Folder("fr"); }} Language() {{ Name("quebec"); {fallback} }}"#
        );
        let files = [("en/hello.wav", 400.0), ("fr/hello.wav", 700.0)]
            .into_iter()
            .fold(
                Bank::loader().file("it.snd", sound("line", "hello", "") + &languages),
                |files, (path, hertz)| {
                    files.file(path, float_wav(&[&Signal::tone(RATE, hertz, LEVEL, 0.3)]))
                },
            );
        let mut rig = Rig::with(
            files.language("quebec").load().unwrap(),
            Settings::default(),
        );
        rig.audio.play("line");
        assert_eq!(tones(rig.run(0.2).mix().left), heard);
    }
}

#[test]
fn a_new_layer_joins_a_playing_sound_if_it_loops_or_is_yet_to_come() {
    let sounds =
        sound("x", "a", "Looping(1);") + &sound("y", "b", "Looping(1);") + &sound("z", "c", "");
    let with =
        |layers: &str| sounds.clone() + &layered("it", &format!(r#"Layer("x", "x"); {layers}"#));
    let (rig, _) = swap(
        &with(""),
        bank(&with(r#"Layer("y", "y"); Layer("z", "z");"#)),
    );
    assert_eq!(tones(rig.mix().left.during(0.1..0.3)), [true, false, false]);
    assert_eq!(tones(rig.mix().left.during(0.4..0.7)), [true, true, false]);

    let (rig, _) = swap(&with(""), bank(&with(r#"Layer("z", "z", 0.5);"#)));
    assert_eq!(
        tones(rig.mix().left.during(0.39..0.49)),
        [true, false, false]
    );
    assert_eq!(tones(rig.mix().left.during(0.5..0.7)), [true, false, true]);
}
