use clangor::tools::Performance;
use clangor::tools::{Take, inspect};

use crate::rig::*;

fn first_scene(bank: &Bank) -> clangor_script::Scene {
    let (mut definitions, problems) = inspect(bank);
    assert!(problems.is_empty(), "{}", problems[0]);
    definitions.scenes.remove(0)
}

pub fn render(sounds: &str, scene: &str) -> Mix {
    let bank = bank(&format!("{sounds} Scene() {{ Name(\"scene\"); {scene} }}"));
    let mut take = Take::new(bank.clone(), Settings::default(), first_scene(&bank)).unwrap();
    let mut audio = Vec::new();
    while let Some(more) = take.next_audio().unwrap() {
        audio.extend(more);
    }
    Mix::new(RATE, &audio)
}

#[test]
fn time_zero_is_frame_zero_and_actions_fall_on_their_frames_in_written_order() {
    let scene = r#"Duration(0.5); At(0) { Play("it"); } At(0.1) { Stop("it"); }
        At(0.2) { Play("it"); Stop("it"); } At(0.30001) { Stop("it"); Play("it"); }"#;
    let left = render(&sound("it", "flat", ""), scene).left;
    assert_eq!(left.len(), 24_000);
    assert_eq!(left.during(0.0..0.3).sounding(), 0..4800 + 240);
    assert_eq!(left.during(0.2..0.5).sounding(), 4800..14_400);
}

#[test]
fn a_flyby_has_the_level_pan_and_pitch_of_its_geometry() {
    let jet = sound(
        "engine",
        "tone",
        "Looping(1); MinDistance(10); MaxDistance(300); RollOff(2);",
    );
    let scene = r#"Duration(6); At(0) { Place("jet", -200, 20, -30); Move("jet", 200, 20, -30, 6); Play("engine", "jet"); }"#;
    let mix = render(&jet, scene);
    for time in [0.5, 2.0, 2.8, 3.0, 3.3, 5.5] {
        let (x, speed) = (-200.0 + 400.0 * time / 6.0, 400.0 / 6.0);
        let distance = f64::sqrt(x * x + 1300.0);
        let level = LEVEL * (300.0 - distance) / (290.0 + 2.0 * (distance - 10.0));
        let hertz = 1000.0 * 343.0 / (343.0 + speed * x / distance);
        let angle = (1.0 + x / distance) * std::f64::consts::FRAC_PI_4;
        let [left, right] =
            [&mix.left, &mix.right].map(|side| side.during(time - 0.01..time + 0.01));
        assert_near!(left.frequency(), hertz, 0.3, "at {time}");
        assert_near!(left.level_of(hertz), level * angle.cos(), 2e-4, "at {time}");
        assert_near!(
            right.level_of(hertz),
            level * angle.sin(),
            2e-4,
            "at {time}"
        );
    }
}

#[test]
fn the_listener_turns_clockwise_jumps_and_travels() {
    let scene = r#"Duration(2); At(0) { PlayAt("it", 0, 0, -50.5); } At(0.2) { Face(90); } At(0.4) { Face(-90, 0.4); }
        At(1) { Listener(0, 0, -49.5); } At(1.2) { MoveListener(0, 0, 0, 0.6); }"#;
    let mix = render(&sound("it", "flat", "Looping(1); ModeDoppler(0);"), scene);
    assert_gains(mix.gains_at(0.3), [0.5, 0.0]);
    assert_gains(mix.gains_at(0.6), [0.5 * CENTRE; 2]);
    assert_gains(mix.gains_at(0.9), [0.0, 0.5]);
    assert_gains(mix.gains_at(1.1), [0.0, 1.0]);
    assert_gains(mix.gains_at(1.5), [0.0, 0.75]);
}

#[test]
fn a_scene_can_do_to_a_sound_what_a_game_can() {
    let scene = r#"Duration(1.6); At(0) { Place("box", 0, 0, 0); Play("it", "box"); }
        At(0.1) { Pause("box"); } At(0.2) { Resume("it"); } At(0.3) { Seek("props", 0.5); }
        At(0.4) { Gain("it", 0.5); Pan("it", -0.5); } At(0.6) { FadeBus("root", 2, 0.1); }
        At(0.8) { Pitch("it", 2, 0); Seek("it", 0); } At(1) { Remove("box"); }
        At(1.1) { Place("box", 0, 0, 0); Play("it", "box"); } At(1.2) { Stop("box", 0.2); }"#;
    let mix = render(
        &sound("it", "slope", "Looping(1); Mode3D(0); Group(\"props\");"),
        scene,
    );
    let expected = [
        (0.15, [0.0, 0.0]),
        (0.25, [0.15, 0.15]),
        (0.35, [0.55, 0.55]),
        (0.5, [0.35, 0.175]),
        (0.75, [0.95, 0.475]),
        (0.9, [0.2, 0.1]),
        (1.05, [0.0, 0.0]),
        (1.3, [0.2, 0.2]),
        (1.5, [0.0, 0.0]),
    ];
    expected
        .into_iter()
        .for_each(|(time, gains)| assert_gains(mix.gains_at(time), gains));
}

#[test]
fn with_no_duration_a_scene_lasts_until_its_sounds_end_and_loops_get_ten_seconds() {
    let sounds = sound("shot", "flat", "")
        + &sound("long", "flat", "Pitch(0.0625);")
        + &sound("hum", "flat", "Looping(1);");
    let frames = |scene| render(&sounds, scene).left.len();
    assert_eq!(frames(r#"At(0.5) { Play("shot"); }"#), 72_000);
    assert_eq!(
        frames(r#"At(0) { Play("hum"); } At(0.5) { Stop("hum"); }"#),
        24_240
    );
    assert_eq!(frames(r#"At(0.5) { Play("hum"); }"#), 504_000);
    assert_near!(
        frames(r#"At(0) { Play("hum"); Play("long"); }"#) as f64,
        768_128.0,
        128.0
    );
    assert_eq!(frames(""), 0);
}

/// `hum` is constant, and plays at full level 5 to the right, on the emitter `e`.
const WORLD: &str = r#"
    Bus() { Name("b"); } Bus() { Name("other"); }
    ParameterGraph() { Name("same"); ControlPoint(0, 0); ControlPoint(1, 1); }
    Sound() { Name("hum"); Bus("b"); Group("g"); Looping(1); MinDistance(10); ConeInnerAngle(10); ConeOuterAngle(20);
        ConeOuterGain(0.3); ParameterGraph("v", "same", "Gain"); SampleList() { Sample("flat"); } }
    SoundLayered() { Name("whole"); Layer("top", "hum"); }
    Snapshot() { Name("soft"); FadeInTime(0); Bus() { Name("b"); Gain(0.2); } }
    Space() { Name("room"); DirectGain(0.5); ObstructionHFGain(0.2); OcclusionHFGain(0.2); }"#;

#[test]
fn each_action_does_what_the_games_call_would() {
    for (actions, right) in [
        (r#"Set("e", "v", 0.4);"#, 0.4),
        (
            r#"SetGlobal("v", 0.6); Set("e", "v", 0.4); Unset("e", "v");"#,
            0.6,
        ),
        (r#"SetGlobal("v", 0.6); UnsetGlobal("v");"#, 1.0),
        (r#"Aim("e", 90);"#, 0.3),
        (r#"Aim("e", -90);"#, 1.0),
        (r#"Place("ear", 6, 0, 0); Listen("ear");"#, 0.0),
        (r#"Enter("room"); Enter("Default", "e");"#, 0.1),
        (r#"Enter("room"); Leave();"#, 1.0),
        (r#"Occlude("e", 1);"#, 0.3162),
        (r#"Obstruct("e", 1);"#, 0.7079),
        (r#"Snapshot("soft", 0.5);"#, 0.6),
        (r#"ScaleGroup("g", "Gain", 0.25);"#, 0.25),
        (r#"Gain("whole/top", 0.5); Gain("b", 0.5);"#, 0.25),
        (r#"MuteBus("b");"#, 0.0),
        (r#"SoloBus("other");"#, 0.0),
        (r#"PauseBus("b");"#, 0.0),
        (r#"PauseBus("b"); ResumeBus("b");"#, 1.0),
        (r#"HighPassBus("b", 500);"#, 0.0),
    ] {
        let scene = format!(
            r#"Duration(0.2); At(0) {{ Place("e", 5, 0, 0); Play("whole", "e"); {actions} }}"#
        );
        assert_near!(
            render(WORLD, &scene).gains_at(0.15)[1],
            right,
            1e-3,
            "after {actions}"
        );
    }
    let scene =
        r#"Duration(0.3); At(0) { PitchBus("Root", 2); LowPassBus("Root", 2000); Play("it"); }"#;
    let left = render(&sound("it", "tone", ""), scene).left;
    assert_near!(left.during(0.1..0.3).level_of(2000.0), LEVEL * CENTRE, 1e-3);
}

#[test]
fn actions_wait_for_the_bar_or_for_a_place() {
    let sounds = sound("theme", "a", "Gain(0); Tempo(480);")
        + &sound("line", "flat", "Pitch(4); MaxInstances(1);");
    let scene =
        r#"At(0) { Play("theme"); } At(0.1, "bar") { PlayQueued("line"); PlayQueued("line"); }"#;
    let left = render(&sounds, scene).left;
    assert_eq!(left.sounding().start, 24_000);
    assert_gains([left.at(0.6) / LEVEL, left.at(0.9) / LEVEL], [1.0; 2]);
}

#[test]
fn a_scene_plays_foley_and_checks_a_region_while_the_player_is_inside() {
    let sounds = sound("step", "a", "")
        + &sound("alarm", "flat", "Pitch(16); Mode3D(0); PlayInterval(0.45);")
        + r#"FoleyFXSoldier() { Name("boots"); Class("clone"); Jump("step"); } FoleyFXGroup() { Name("mud"); FoleyFX("boots"); }
        Group() { Name("always"); Reinforcements(0); CIS("alarm"); } Region() { Name("gate"); Group("always"); }"#;
    let left = render(&sounds, r#"At(0) { Foley("mud", "clone", "Jump"); }"#).left;
    assert_eq!(tones(left), [true, false, false]);
    let visit = r#"Duration(2.5); At(0) { Region("gate", "CIS", 0.5, 0, 0, 0, 1.9); }"#;
    let alarms = |scene: &str| {
        let left = render(&sounds, scene).left;
        [0.03, 0.28, 0.53, 1.03, 1.53, 2.03].map(|time| left.at(time) > 0.2)
    };
    assert_eq!(alarms(visit), [true, false, true, true, true, false]);
    let switched_off = format!(r#"{visit} At(0.8) {{ EnableGroup("always", 0); }}"#);
    assert_eq!(
        alarms(&switched_off),
        [true, false, true, false, false, false]
    );
}

#[test]
fn a_render_lasts_until_the_reverb_has_died_away() {
    let room = r#"I3DL2ReverbPreset() { Name("r"); RoomGain(1); RoomHFGain(1); ReverbGain(1); DecayTime(12); ERDelay(0.3); }
        Space() { Name("Default"); I3DL2ReverbPreset("r"); RoomGain(1); RoomHFGain(1); }"#;
    let left = render(
        &(sound("it", "a", "Pitch(16); ReverbGain(1);") + room),
        r#"At(0) { Play("it"); }"#,
    )
    .left;
    let end = left.len() as f64 / 48_000.0;
    assert!(
        end > 12.0 && left.during(end - 0.1..end).peak() < 1e-5,
        "{end}"
    );
}

#[test]
fn every_foley_event_and_every_side_plays_its_own_sound() {
    let events = "FootstepLeftWalk FootstepRightWalk FootstepLeftRun FootstepRightRun FootstepLeftStop \
        FootstepRightStop Jump Land Roll Squat Prone Stand Bodyfall";
    let sides = "Alliance Empire Republic CIS";
    let lines = |names: &str| -> String {
        names
            .split(' ')
            .map(|name| format!(r#"{name}("{name}");"#))
            .collect()
    };
    let gains = || {
        events
            .split(' ')
            .chain(sides.split(' '))
            .zip((1..).map(|n| f64::from(n) / 20.0))
    };
    let sounds = gains()
        .map(|(name, gain)| sound(name, "flat", &format!("Mode3D(0); Gain({gain});")))
        .collect::<String>()
        + &format!(
            r#"FoleyFXSoldier() {{ Name("boots"); Class("clone"); {} }} FoleyFXGroup() {{ Name("mud"); FoleyFX("boots"); }}
            Group() {{ Name("always"); Reinforcements(0); {} }} Region() {{ Name("gate"); Group("always"); }}"#,
            lines(events),
            lines(sides)
        );
    for (name, gain) in gains() {
        let action = if sides.contains(name) {
            format!(r#"Region("gate", "{name}", 1, 0, 0, 0, 0.1);"#)
        } else {
            format!(r#"Foley("mud", "clone", "{name}");"#)
        };
        assert_gains(
            render(&sounds, &format!("Duration(0.1); At(0) {{ {action} }}")).gains_at(0.05),
            [gain; 2],
        );
    }
}

#[test]
fn a_scene_skips_tracks_and_switches_them_off() {
    let radio =
        r#"Playlist() { Name("radio"); TrackList() { Track("a"); Track("b"); Track("c"); } }"#;
    let scene = r#"Duration(0.5); At(0) { SwitchTrack("radio", "b", 0); Play("radio"); } At(0.2) { Skip("radio"); }"#;
    let left = render(radio, scene).left;
    assert_eq!(
        [0.0..0.2, 0.25..0.45].map(|time| tones(left.during(time))),
        [[true, false, false], [false, false, true]]
    );
}
