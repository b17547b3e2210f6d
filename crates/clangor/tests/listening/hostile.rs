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
