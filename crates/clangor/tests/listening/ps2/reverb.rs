//! The reverb in an engine: in spaces, profiles and synthesizers.

use clangor::Layout;

use super::*;
use crate::fonts::{CLICK, SCALE_TUNING, font, once, with_font};

fn spu_room(name: &str, preset: &str) -> String {
    room(name, &format!(r#"SpuPreset("{preset}");"#), "")
}

/// The frame of the first echo of `click`, for one that takes so many steps at half the rate.
fn frame_of(steps: usize) -> usize {
    1 + 2 * steps + 38
}

#[test]
fn each_presets_first_echo_has_its_time_and_value_under_any_profile() {
    for (name, preset, steps, value) in [
        ("room", Preset::Room, 920, -4136.0),
        ("studio_a", Preset::StudioA, 180, -3049.0),
        ("studio_b", Preset::StudioB, 884, -3094.0),
        ("studio_c", Preset::StudioC, 948, -3362.0),
        ("hall", Preset::Hall, 992, -4140.0),
        ("space", Preset::Space, 1800, -4962.0),
        (
            "echo",
            Preset::Echo {
                delay: 127,
                feedback: 128,
            },
            16_360,
            -16_384.0,
        ),
        (
            "delay",
            Preset::Delay {
                delay: 127,
                feedback: 0,
            },
            16_360,
            -16_384.0,
        ),
        ("pipe", Preset::Pipe, 560, -4445.0),
    ] {
        for profile in ["modern", "battlefront", "battlefront-ps2"] {
            let mix = clicked(&spu_room("Default", name), undulled(profile), 1.5);
            // The values are for 16,384 within the network, where the click has become half of that.
            assert_near!(
                f64::from(mix.left[frame_of(steps)]) / LSB,
                value / 2.0,
                1.0,
                "{name}"
            );
            // Only the filter comes before it, whose outermost tap may round to nothing.
            let first = (2..mix.left.len()).find(|&frame| mix.left[frame] != 0.0);
            let lead = frame_of(steps) - first.unwrap();
            assert!(lead == 17 || lead == 19, "{name} leads by {lead}");
            assert_plays(&mix.right, preset, 1.0);
        }
    }
}

#[test]
fn a_profiles_own_reverb_plays_where_there_is_no_other() {
    let wet = |properties| clicked(&profile(properties), undulled("test"), 0.5).right;
    assert_plays(&wet(r#"Reverb("BuiltInSpuHall");"#), Preset::Hall, 0.5);
    assert_plays(
        &wet(r#"Reverb("BuiltInHall"); ReverbKind("spu");"#),
        Preset::Room,
        1.0,
    );
    let text = r#"Profile() { Name("test"); Inherit("dothack"); Law("modern"); }"#;
    assert_plays(
        &clicked(text, undulled("test"), 0.5).right,
        Preset::Hall,
        0.5,
    );
}

#[test]
fn a_synthesizers_reverb_is_chosen_in_the_same_ways() {
    let first_echo = |properties: &str, profile: &str| {
        let text = format!(r#"Midi() {{ Name("it"); SoundFont("font"); {properties} }}"#);
        let font = font(vec![(0, 0, vec![once(CLICK, &[(SCALE_TUNING, 0)])])]);
        let mut rig = with_font(loader(&text), &font, profile);
        let synth = rig.audio.play("it");
        for message in [[0xB0, 91, 127], [0xB0, 7, 127], [0x90, 60, 127]] {
            rig.audio.midi(synth, &message);
        }
        let left = rig.run(0.1).mix().left;
        let peak = left.during(0.001..0.09).peak() as f32;
        (48..left.len())
            .find(|&frame| left[frame].abs() > peak / 4.0)
            .unwrap() as f64
    };
    // The note's click is on its first frame.
    assert_near!(
        first_echo(r#"Reverb("BuiltInSpuHall");"#, "modern"),
        (frame_of(992) - 1) as f64,
        1.0
    );
    assert_near!(
        first_echo("", "battlefront-ps2"),
        (frame_of(920) - 1) as f64,
        1.0
    );
}

#[test]
fn the_speakers_on_each_side_share_its_power_and_those_in_the_middle_have_none() {
    let text = spu_room("Default", "hall");
    let stereo = clicked(&text, undulled("modern"), 0.3);
    for (layout, lefts, rights) in [
        (Layout::Quad, &[0, 2][..], &[1, 3][..]),
        (Layout::Surround51, &[0, 4], &[1, 5]),
        (Layout::Surround71, &[0, 4, 6], &[1, 5, 7]),
    ] {
        let mut rig = project(&text, undulled("modern").layout(layout));
        rig.audio.play("click");
        rig.run(0.3);
        let speakers = Signal::split(
            RATE,
            layout.channels(),
            &rig.output[layout.channels() * DELAY..],
        );
        let share = (lefts.len() as f64).sqrt().recip();
        for (speaker, signal) in speakers.iter().enumerate() {
            let expected = Signal::from_fn(RATE, signal.len(), |frame| match speaker {
                _ if lefts.contains(&speaker) => share * f64::from(stereo.left[frame]),
                _ if rights.contains(&speaker) => share * f64::from(stereo.right[frame]),
                _ => 0.0,
            });
            let distance = signal
                .during(0.01..0.29)
                .distance_from(&expected.during(0.01..0.29));
            assert_near!(distance, 0.0, 1e-7, "speaker {speaker} of {layout:?}");
        }
    }
}

#[test]
fn it_dies_away_to_exact_silence_at_any_mix_rate() {
    for rate in [22_050, 44_100, 48_000, 96_000] {
        let wet = clicked(
            &spu_room("Default", "hall"),
            Settings::default().rate(rate),
            5.0,
        )
        .right;
        assert!(wet.during(0.5..1.0).peak() > 1e-4, "at {rate}");
        assert_eq!(wet.during(4.0..4.9).peak(), 0.0, "at {rate}");
    }
}

/// What a click at 1.024 s, the start of a block, adds on the right.
fn second_click(render: impl Fn(bool) -> Signal) -> Signal {
    let (without, with) = (render(false), render(true));
    Signal::from_fn(RATE, 24_000, |frame| {
        f64::from(with[49_152 + frame] - without[49_152 + frame])
    })
}

#[test]
fn the_old_rooms_tail_rings_out_while_new_sounds_go_to_the_new_room() {
    let rooms = spu_room("cave", "space") + &spu_room("cupboard", "studio_a");
    let render = |clicks_again: bool| {
        let mut rig = project(&rooms, undulled("modern"));
        let listener = rig.audio.listener();
        rig.audio.enter(listener, "cave");
        rig.audio.play("click");
        rig.audio.at(0.2).enter(listener, "cupboard");
        if clicks_again {
            rig.audio.at(1.024).play("click");
        }
        rig.run(1.6).mix().right
    };
    assert_plays(&render(false), Preset::Space, 1.0);
    assert_plays(&second_click(render), Preset::StudioA, 1.0);
}

#[test]
fn a_tail_of_either_kind_rings_on_through_a_change_of_profile() {
    let text = room(
        "Default",
        "ReverbGain(1); RoomHFGain(1); DecayTime(5);",
        "RoomHFGain(1);",
    );
    let render = |[from, to]: [&str; 2], clicks_again: bool| {
        let mut rig = project(&text, undulled(from));
        rig.audio.play("click");
        rig.run(0.2).audio.set_profile(to).unwrap();
        if clicks_again {
            rig.audio.at(1.024).play("click");
        }
        rig.run(1.4).mix().right
    };
    for [from, to] in [
        ["battlefront", "battlefront-ps2"],
        ["battlefront-ps2", "battlefront"],
    ] {
        let [stayed, other] = [from, to].map(|profile| render([profile; 2], false));
        assert!(stayed.during(0.5..1.0).peak() > 1e-4 && stayed.distance_from(&other) > 0.01);
        assert_eq!(render([from, to], false).distance_from(&stayed), 0.0);
        let second = second_click(|again| render([from, to], again));
        assert_near!(second.rms() / other.during(0.0..0.5).rms(), 1.0, 0.02);
    }
}

#[test]
fn a_steady_sound_crossfades_through_more_rooms_than_there_are_reverbs() {
    let names = ["room", "studio_a", "studio_b", "studio_c", "hall", "space"];
    let rooms = names.map(|name| spu_room(name, name)).concat();
    let render = |route: &[&str]| {
        let mut rig = project(&rooms, undulled("modern"));
        let listener = rig.audio.listener();
        for (name, leg) in route.iter().zip(0..) {
            rig.audio.at(0.3 * f64::from(leg)).enter(listener, *name);
        }
        rig.audio.play("noise");
        rig.run(4.0).mix().right
    };
    let levels = names.map(|name| render(&[name]).during(3.0..3.9).rms());
    let least = levels.into_iter().fold(f64::MAX, f64::min);
    let most = levels.into_iter().fold(0.0, f64::max);
    let mix = render(&names);
    for tenth in 3..39 {
        let time = f64::from(tenth) / 10.0;
        let level = mix.during(time..time + 0.1).rms();
        assert!(
            (0.5 * least..1.3 * most).contains(&level),
            "{level} at {time}, among {levels:?}"
        );
    }
    assert_near!(mix.during(3.0..3.9).rms() / levels[5], 1.0, 0.1);
}

#[test]
fn without_an_engine_it_takes_any_lengths_and_allocates_nothing() {
    let dry: Vec<_> = noise(RATE, 9000, 0)
        .iter()
        .map(|sample| [(sample * 32_768.0) as i16, 77])
        .collect();
    let (mut whole, mut split) = (dry.clone(), dry);
    Reverb::new(Preset::Hall, 0x3fff).process(&mut whole);

    let mut reverb = Reverb::new(Preset::Pipe, 1);
    assert_no_alloc::assert_no_alloc(|| {
        reverb.process(&mut [[9000; 2]; 1001]);
        reverb.set_preset(Preset::Hall);
        reverb.set_volume(0x3fff);
        split
            .chunks_mut(7)
            .for_each(|frames| reverb.process(frames));
        assert!(!reverb.is_silent());
        (0..240).for_each(|_| reverb.process(&mut [[0; 2]; 1000]));
    });
    assert!(split == whole && whole.iter().any(|frame| frame[0] > 500));
    assert!(reverb.is_silent());
}
