//! The reverb as a game hears it. Its finer qualities are measured beside its kernels.

use clangor::Layout;
use clangor_testkit::Random;

use crate::rig::*;

/// A bright room with only a tail, at full level. Later properties replace these.
fn room(name: &str, preset: &str, space: &str) -> String {
    format!(
        r#"I3DL2ReverbPreset() {{ Name("{name}"); RoomGain(1); RoomHFGain(1); ReverbGain(1); DecayTime(0.5); DecayHFRatio(1); {preset} }}
        Space() {{ Name("{name}"); I3DL2ReverbPreset("{name}"); RoomGain(1); RoomHFGain(1); RoomRollOffFactor(0); {space} }}"#
    )
}

const NOISE_RMS: f64 = 0.057_735;

/// `click` and `noise` are 2D and only on the left, so the right has nothing but reverb.
fn project(rooms: &str, properties: &str) -> Bank {
    let mut random = Random(1);
    let noise: Vec<f32> = (0..RATE)
        .map(|_| random.below(20_001) as f32 / 1e5 - 0.1)
        .collect();
    let noise = Signal {
        rate: RATE,
        samples: noise,
    };
    let click = Signal::from_fn(RATE, 100, |frame| f64::from(frame == 0) / 2.0);
    let text = sound(
        "click",
        "click",
        &format!("Pan(-1); ReverbGain(1); {properties}"),
    ) + &sound(
        "noise",
        "noise",
        &format!("Pan(-1); ReverbGain(1); Looping(1); {properties}"),
    ) + rooms;
    let files = Bank::loader()
        .file("it.snd", text)
        .file("click.wav", float_wav(&[&click]));
    files
        .file("noise.wav", float_wav(&[&noise]))
        .load()
        .unwrap()
}

fn rig(rooms: &str, properties: &str) -> Rig {
    Rig::with(project(rooms, properties), Settings::default())
}

fn impulse_response(preset: &str, space: &str, seconds: f64) -> Signal {
    let mut rig = rig(&room("Default", preset, space), "");
    rig.audio.play("click");
    rig.run(seconds).mix().right
}

/// The wet level on the right, against that of the noise.
fn wet(rig: &mut Rig) -> f64 {
    rig.run(1.5).mix().right.during(0.7..1.45).rms() / NOISE_RMS
}

fn wet_of(rooms: &str, properties: &str) -> f64 {
    let mut rig = rig(rooms, properties);
    rig.audio.play("noise");
    wet(&mut rig)
}

/// The third of an octave round `hertz`, through four resonators.
fn band(signal: &Signal, hertz: f64) -> Signal {
    let (sine, cosine) = (std::f64::consts::TAU * hertz / 48_000.0).sin_cos();
    let (alpha, mut samples) = (sine / 4.0, signal.samples.clone());
    for _ in 0..4 {
        let (mut x, mut y) = ([0.0; 2], [0.0; 2]);
        for sample in &mut samples {
            let out = (alpha * (f64::from(*sample) - x[1]) + 2.0 * cosine * y[0]
                - (1.0 - alpha) * y[1])
                / (1.0 + alpha);
            (x, y, *sample) = ([(*sample).into(), x[0]], [out, y[0]], out as f32);
        }
    }
    Signal {
        rate: RATE,
        samples,
    }
}

/// Twice the time in which the energy still to come falls from -5 to -35 dB.
fn decay_time(signal: &Signal) -> f64 {
    let energies = || signal.iter().map(|&sample| f64::from(sample).powi(2));
    let total: f64 = energies().sum();
    let frame = |decibels: f64| {
        let mut left = total;
        energies().position(|energy| {
            left -= energy;
            left < total * 10f64.powf(decibels / 10.0)
        })
    };
    2.0 * (frame(-35.0).unwrap() - frame(-5.0).unwrap()) as f64 / 48_000.0
}

#[test]
fn the_tail_takes_its_decay_time_to_fall_by_60_decibels() {
    for seconds in [0.3, 0.7, 1.5, 4.0, 10.0] {
        let measured = decay_time(&impulse_response(
            &format!("DecayTime({seconds});"),
            "",
            seconds + 0.2,
        ));
        println!("{seconds} s decays in {measured:.3}");
        assert_near!(measured / seconds, 1.0, 0.1);
    }
}

#[test]
fn high_frequencies_at_the_reference_follow_the_hf_ratio() {
    for (ratio, reference) in [(0.25, 5000.0), (0.5, 5000.0), (1.6, 5000.0), (0.5, 2500.0)] {
        let response = impulse_response(
            &format!("DecayTime(2); DecayHFRatio({ratio}); HFReference({reference});"),
            "",
            3.5,
        );
        assert_near!(
            decay_time(&band(&response, reference)) / 2.0 / ratio,
            1.0,
            0.15,
            "for {ratio}"
        );
        assert_near!(
            decay_time(&band(&response, reference / 10.0)) / 2.0,
            1.0,
            0.1,
            "for {ratio}"
        );
    }
}

#[test]
fn the_wet_level_is_the_product_of_the_gains_whatever_the_decay_time() {
    for (preset, space, sound, expected) in [
        ("DecayTime(0.1);", "", "", 1.0),
        ("DecayTime(2);", "", "", 1.0),
        ("RoomGain(0.5);", "", "", 0.5),
        ("ReverbGain(2);", "", "", 2.0),
        ("ReverbGain(0); ERGain(0.3);", "", "", 0.3),
        ("", "RoomGain(0.2);", "", 0.2),
        ("", "", "ReverbGain(0.4); Gain(0.5);", 0.2),
    ] {
        let measured = wet_of(&room("Default", preset, space), sound);
        assert_near!(
            decibels(measured / expected),
            0.0,
            0.7,
            "{preset}{space}{sound}"
        );
    }
    assert_eq!(wet_of(&room("Default", "", ""), "ReverbGain(0);"), 0.0);
    assert_eq!(wet_of(&room("elsewhere", "", ""), ""), 0.0);
}

#[test]
fn the_hf_gains_and_the_roll_offs_darken_the_reverb() {
    let loss = |preset: &str, space: &str, hertz: f64| {
        let level = |preset, space| band(&impulse_response(preset, space, 0.5), hertz).rms();
        -decibels(level(preset, space) / level("", ""))
    };
    for (preset, space) in [
        ("RoomHFGain(0.25);", ""),
        ("", "RoomHFGain(0.25);"),
        ("RoomHFGain(0.5);", "RoomHFGain(0.5);"),
    ] {
        assert_near!(loss(preset, space, 5000.0), 12.0, 1.0);
        assert_near!(loss(preset, space, 200.0), 0.0, 0.5);
    }
    let of_preset = loss("RoomRollOff(6);", "", 8000.0);
    assert!(of_preset > 6.0 + loss("RoomRollOff(1);", "", 8000.0));
    assert_near!(
        loss("RoomRollOff(2);", "RoomRollOffFactor(4);", 8000.0),
        of_preset,
        1e-3
    );
}

#[test]
fn the_reflections_and_the_tail_come_after_their_delays() {
    let onset = |preset| {
        let response = impulse_response(preset, "", 0.5);
        response
            .iter()
            .position(|sample| f64::from(sample.abs()) > response.peak() / 100.0)
            .unwrap() as f64
            / 48_000.0
    };
    assert_near!(
        onset("ReverbGain(0); ERGain(1); ERDelay(0.25);"),
        0.25,
        0.003
    );
    assert_near!(onset("ERDelay(0.03); ReverbDelay(0.08);"), 0.11, 0.003);
}

#[test]
fn density_and_diffusion_fill_the_gaps_between_echoes() {
    // Gaussian noise has about a third of its samples beyond one standard deviation.
    let fill = |preset: &str| {
        let early =
            impulse_response(&format!("DecayTime(1.5); {preset}"), "", 0.3).during(0.11..0.16);
        let beyond = early
            .iter()
            .filter(|sample| f64::from(sample.abs()) > early.rms());
        beyond.count() as f64 / early.len() as f64 / 0.317
    };
    assert_near!(fill(""), 1.0, 0.15);
    assert!(fill("Density(0);") < 0.5 && fill("Diffusion(0);") < 0.5);
}

#[test]
fn a_far_sound_is_wetter_and_a_wall_muffles_its_reverb_but_an_obstacle_does_not() {
    let wet_at = |distance: f32, wall: f32, obstacle: f32| {
        let mut rig = rig(&room("Default", "", ""), "MinDistance(0); LowPass(300);");
        let emitter = rig.audio.emitter([-distance, 0.0, 0.0]);
        rig.audio.set_occlusion(emitter, wall);
        rig.audio.set_obstruction(emitter, obstacle);
        rig.audio.play_on(emitter, "noise");
        wet(&mut rig)
    };
    let open = wet_at(36.0, 0.0, 0.0);
    assert_near!(wet_at(84.0, 0.0, 0.0) / open, 0.4 / 0.8, 1e-3);
    assert_near!(wet_at(36.0, 0.0, 1.0) / open, 1.0, 0.01);
    assert_near!(decibels(wet_at(36.0, 1.0, 0.0) / open), -10.0, 0.2);
}

#[test]
fn a_sound_in_the_next_room_reaches_the_reverb_by_the_occluded_path() {
    let wet_with = |space: &str| {
        let mut rig = rig(
            &room("hall", "", &format!("Sphere(0, 0, 0, 0.5); {space}")),
            "",
        );
        rig.audio.play_at([-1.0, 0.0, 0.0], "noise");
        wet(&mut rig)
    };
    assert_near!(
        wet_with("OcclusionHFGain(0.3);") / wet_with("ObstructionHFGain(0.3);"),
        0.3,
        0.005
    );
}

#[test]
fn a_buses_gain_and_filter_reach_the_send_and_the_master_volume_cuts_the_tail() {
    let on_bus = |properties: &str| {
        wet_of(
            &(room("Default", "", "") + &format!(r#"Bus() {{ Name("b"); {properties} }}"#)),
            r#"Bus("b");"#,
        )
    };
    assert_near!(on_bus("Gain(0.5);") / on_bus(""), 0.5, 1e-4);
    assert_near!(
        on_bus("LowPass(500);") / wet_of(&room("Default", "", ""), "LowPass(500);"),
        1.0,
        1e-3
    );

    let mut rig = rig(&room("Default", "DecayTime(5);", ""), "");
    rig.audio.play("click");
    rig.audio.at(0.3).set_bus_gain("root", 0.0);
    let tail = rig.run(0.5).mix().right;
    assert!(tail.during(0.2..0.3).rms() > 1e-4 && tail.during(0.32..0.49).peak() == 0.0);
}

#[test]
fn the_old_rooms_tail_rings_out_while_new_sounds_go_to_the_new_room() {
    let rooms = room("cave", "DecayTime(3);", "") + &room("cupboard", "DecayTime(0.2);", "");
    let render = |moves: bool, click_again: bool| {
        let mut rig = rig(&rooms, "");
        let listener = rig.audio.listener();
        rig.audio.enter(listener, "cave");
        rig.audio.play("click");
        if moves {
            rig.audio.at(0.2).enter(listener, "cupboard");
        }
        if click_again {
            rig.audio.at(1.0).play("click");
        }
        rig.run(2.0).mix().right
    };
    let (stayed, moved, clicked) = (
        render(false, false),
        render(true, false),
        render(true, true),
    );
    assert_eq!(moved.distance_from(&stayed), 0.0);
    let second = Signal::from_fn(RATE, 40_000, |frame| {
        f64::from(clicked[48_000 + frame] - moved[48_000 + frame])
    });
    assert_near!(decay_time(&second), 0.2, 0.04);
}

#[test]
fn running_through_more_rooms_than_there_are_reverbs_keeps_a_steady_level() {
    let rooms: String = (0..9)
        .map(|n| room(&format!("r{n}"), &format!("DecayTime(1.{n});"), ""))
        .collect();
    let mut rig = rig(&rooms, "");
    let listener = rig.audio.listener();
    (0..9).for_each(|n| {
        rig.audio
            .at(0.4 * f64::from(n))
            .enter(listener, &format!("r{n}"))
    });
    rig.audio.play("noise");
    let mix = rig.run(4.5).mix().right;
    for tenth in 5..44 {
        let time = f64::from(tenth) / 10.0;
        assert_near!(
            decibels(mix.during(time..time + 0.1).rms() / NOISE_RMS),
            0.0,
            2.0,
            "at {time}"
        );
    }
}

#[test]
fn it_dies_away_to_exact_silence_and_plays_on_every_speaker_but_the_lfe() {
    let mut rig = Rig::with(
        project(&room("Default", "", ""), ""),
        Settings::default().layout(Layout::Surround51),
    );
    rig.audio.play("click");
    rig.run(2.0);
    assert!(
        rig.output
            .iter()
            .all(|sample| *sample == 0.0 || sample.is_normal())
    );
    assert!(rig.output.ends_with(&[0.0; 6 * 24_000]));
    let levels: Vec<f64> = Signal::split(RATE, 6, &rig.output)
        .iter()
        .map(|it| it.during(0.05..0.5).rms())
        .collect();
    assert_eq!(levels[3], 0.0);
    [0, 2, 4, 5]
        .into_iter()
        .for_each(|speaker| assert_near!(decibels(levels[speaker] / levels[1]), 0.0, 1.5));
}
