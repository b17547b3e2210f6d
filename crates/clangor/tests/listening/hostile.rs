//! Arguments and files that make no sense.

use clangor::{Axes, EmitterId};

use crate::rig::*;

const BAD: [f32; 4] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];

fn with_bystander(mut meddle: impl FnMut(&mut Engine, EmitterId, InstanceId)) -> Rig {
    let mut rig = Rig::new(&sound("it", "tone", "Looping(1);"));
    let emitter = rig.audio.emitter([3.0, 0.0, -4.0]);
    let it = rig.audio.play_on(emitter, "it");
    rig.game(0.1, |audio, _| meddle(audio, emitter, it));
    rig
}

#[test]
fn a_bad_number_affects_that_call_only_and_the_game_is_told() {
    let mut rig = with_bystander(|audio, emitter, it| {
        for bad in BAD {
            let (place, time) = ([0.0, bad, 0.0], f64::from(bad));
            audio.move_to(emitter, place);
            audio.teleport(emitter, place);
            audio.set_velocity(emitter, place);
            audio.listen_from(place, [0.0, 1.0, 0.0, 0.0]);
            audio.listen_from([9.0; 3], [bad, 0.0, 0.0, 1.0]);
            audio.listen_along([9.0; 3], place, [1.0, 0.0, 0.0]);
            audio.set_gain(it, bad);
            audio.set_pitch(it, bad);
            audio.set_pan(it, bad);
            audio.set_bus_gain("root", bad);
            audio.seek(it, time);
            audio.at(time).stop(it);
            audio.over(time).pause(it);
            let nowhere = audio.emitter(place);
            audio.play_on(nowhere, "it");
            let it = Play::new("it");
            for play in [
                it.at(place),
                it.gain(bad),
                it.pitch(bad),
                it.pan(bad),
                it.priority(bad),
                it.from_time(time),
            ] {
                audio.play(play);
            }
        }
        audio.listen_from([9.0; 3], [0.0; 4]);
        audio.listen_along([9.0; 3], [0.0; 3], [0.0, 1.0, 0.0]);
        audio.listen_along([9.0; 3], [0.0, 2.0, 0.0], [0.0, 1.0, 0.0]);
        audio.remove_emitter(audio.listener());
        audio.set_bus_gain("musik", 0.0);
    });
    assert!(rig.output == with_bystander(|_, _, _| {}).output);
    assert_eq!(rig.audio.count(Reason::InvalidArgument), 6 * 4 * 6);
    let events = std::iter::from_fn(|| rig.audio.next_event());
    let ignored: Vec<String> = events
        .filter_map(|event| {
            if let Event::Ignored(why) = event {
                Some(why)
            } else {
                None
            }
        })
        .collect();
    assert_eq!(ignored.len(), 6 * (4 * 14 + 5));
    assert!(ignored[0].contains("move_to") && ignored[0].contains("NaN"));
    assert!(ignored.last().unwrap().contains("`musik`"));
}

#[test]
fn an_emitter_on_top_of_the_listener_is_centred() {
    let mut rig = Rig::new(&sound("it", "flat", ""));
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.set_velocity(emitter, [1e14, 0.0, 0.0]);
    rig.audio.play_on(emitter, "it");
    assert_gains(rig.run(0.1).mix().gains_at(0.05), [CENTRE; 2]);
}

#[test]
fn extreme_properties_and_samples_leave_the_output_finite() {
    let wild = Signal {
        rate: 44_100,
        samples: [&BAD[..], &[1e-42, 0.5]].concat(),
    };
    let extremes = [
        "Gain(3e38); GainDev(3e38);",
        "Pitch(3e38); PitchDev(3e38);",
        "Pitch(0);",
        "RollOff(3e38); RollIn(3e38); RollInDistance(3e38);",
        "RollOff(-1); MinDistance(5); MaxDistance(5);",
        "PlayInterval(3e38); PlayIntervalDev(3e38); Bias(0); Gain(1e-40);",
    ];
    for properties in extremes {
        let mut rig = Rig::playing(
            float_wav(&[&wild]),
            &format!("Looping(1); {properties}"),
            Settings::default(),
        );
        for (gain, pitch) in [(1e4, 0.0), (0.0, 1e4), (1e4, 1e4)] {
            rig.audio.play_at(
                [3.0, 0.0, 0.0],
                Play::new("it").gain(gain).pitch(pitch).from_time(1e9),
            );
        }
        let is_sane = |sample: &f32| sample.abs() < 1.0 && !sample.is_subnormal();
        assert!(rig.run(0.1).output.iter().all(is_sane), "{properties}");
    }
}

#[test]
fn odd_wav_headers_give_a_message_with_the_path() {
    let good = float_wav(&[&Signal::tone(RATE, 1000.0, 0.5, 0.01)]);
    let zeroed = |bytes: std::ops::Range<usize>| {
        let mut wav = good.clone();
        wav[bytes].fill(0);
        wav
    };
    for (wav, cause) in [
        (zeroed(24..28), "rate"),
        (zeroed(22..24), "channel"),
        (Vec::new(), "empty"),
        (good[..30].to_vec(), "fmt"),
    ] {
        let mut rig = Rig::playing(wav, "", Settings::default());
        let report: String = rig
            .audio
            .diagnostics()
            .iter()
            .map(ToString::to_string)
            .collect();
        assert!(
            report.contains("it.wav") && report.contains(cause),
            "{report}"
        );
        let it = rig.audio.play("it");
        assert_eq!(
            outcomes(&rig.run(0.01).events(), it),
            [Outcome::Refused(Reason::MissingSample)]
        );
    }
}

#[test]
fn impossible_settings_are_errors() {
    let skewed = Axes::new([1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    let usual = Settings::default;
    for (settings, cause) in [
        (usual().rate(0), "rate"),
        (usual().unit(f32::NAN), "unit"),
        (usual().axes(skewed), "axes"),
    ] {
        let error = Engine::offline(bank(""), settings).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// Any run of calls leaves the output finite, gives each play one last event, and leaks nothing.
#[test]
fn random_calls_keep_every_promise() {
    let project = |edit: &str| {
        let profiles = "Profile() { Name(\"hard\"); Law(\"asheron\"); Smoothing(0); Voices(2); Instances(5); }";
        let sounds = sound("shot", "a", &format!("Pitch(20); Group(\"g\"); {edit}"))
            + &sound("hum", "slope", "Looping(1);");
        bank(&(sounds + &profile("Voices(3); Instances(12);") + profiles))
    };
    let banks = [
        project(""),
        project("Looping(1);"),
        bank(&(profile("") + &sound("hum", "b", ""))),
    ];
    for seed in 0..60u64 {
        let mut state = seed;
        let mut draw = move |below: usize| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as usize % below
        };
        let mut rig = Rig::with(banks[0].clone(), Settings::default().profile("test"));
        let (mut emitters, mut plays) = (vec![rig.audio.listener()], vec![rig.audio.play("hum")]);
        for _ in 0..600 {
            let emitter = emitters[emitters.len() - 1 - draw(emitters.len().min(4))];
            let recent = plays[plays.len() - 1 - draw(plays.len().min(8))];
            let target = [
                recent.into(),
                recent.into(),
                emitter.into(),
                "hum".into(),
                Target::group("g"),
                Target::ALL,
            ][draw(6)];
            let (place, name) = ([draw(150) as f32, 0.0, 0.0], ["shot", "hum"][draw(2)]);
            let time = [0.0, rig.audio.time() + draw(900) as f64 / 48_000.0][draw(2)];
            let call = rig.audio.at(time);
            let call = if draw(3) == 0 {
                call.over(draw(900) as f64 / 48_000.0)
            } else {
                call
            };
            match draw(19) {
                0..=3 => plays.push(call.play(Play::new(name).on(emitter))),
                4 => plays.push(call.play(Play::new(name).at(place).gain(draw(3) as f32))),
                5 => call.stop(target),
                6 => call.pause(target),
                7 | 8 => call.resume(target),
                9 => call.seek(target, draw(12) as f64 / 10.0),
                10 => call.set_gain(target, draw(4) as f32),
                11 => call.set_pitch(target, draw(4) as f32),
                12 => emitters.push(rig.audio.emitter(place)),
                13 => rig.audio.remove_emitter(emitter),
                14 => rig.audio.move_to(emitter, place),
                15 if draw(4) == 0 => _ = rig.audio.set_bank(banks[draw(3)].clone()),
                15 if draw(4) == 0 => {
                    _ = rig.audio.set_profile(["test", "hard", "modern"][draw(3)])
                }
                _ => _ = rig.run(draw(500) as f64 / 48_000.0),
            }
        }
        rig.run(0.05).audio.stop(Target::ALL);
        let events = rig.run(0.05).events();
        for &play in &plays {
            let life = outcomes(&events, play);
            let (last, rest) = life.split_last().unwrap();
            let is_whole = last.is_final() && !rest.iter().any(|outcome| outcome.is_final());
            let began = matches!(
                (life[0], last),
                (Outcome::Refused(_), _)
                    | (Outcome::Started, Outcome::Ended(_) | Outcome::Stolen(_))
            );
            assert!(is_whole && began, "seed {seed}: {life:?}");
        }
        assert_eq!(
            (rig.audio.instances(), rig.audio.voices()),
            (0, 0),
            "seed {seed}"
        );
        assert!(
            rig.output.iter().all(|sample| sample.abs() < 1.0),
            "seed {seed}"
        );
        assert!(rig.output.ends_with(&[0.0; 2000]), "seed {seed}");
    }
}
