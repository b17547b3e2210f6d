//! Filters, cones, tempos and limits, and buses, groups, snapshots and spaces.

use std::sync::Arc;

use clangor_script::{
    Adjustment, Boundary, Compression, Cone, Ducking, Limit, ReverbPreset, Shape, Steal, Tempo,
};

use crate::{load, load_sound};

#[test]
fn a_bare_sound_has_no_filter_cone_tempo_or_limit() {
    let loaded = load_sound(r#"LowPass(20000); StartOn("now");"#).clean();
    let sound = loaded.sound("a");
    assert_eq!((sound.low_pass, sound.high_pass), (f32::INFINITY, 0.));
    assert_eq!(
        (sound.cone, sound.tempo, sound.limit, sound.start_on),
        (None, None, None, None)
    );
}

#[test]
fn each_of_those_properties_reaches_its_own_field() {
    let loaded = load_sound(
        r#"LowPass(900); HighPass(80); ReverbGain(0.3); SpaceDistance(7); FadeInTime(1); FadeOutTime(2);
        ConeInnerAngle(30); ConeOuterAngle(90); ConeOuterGain(0.1); ConeOuterHFGain(0.2);
        MaxInstances(3); Steal("Farthest"); StartOn("BAR");
        Tempo(120); BeatsPerBar(3); FirstBeat(0.25); Marker("late", 9); Marker("early", 4);"#,
    )
    .clean();
    let sound = loaded.sound("a");
    assert_eq!(
        [
            sound.low_pass,
            sound.high_pass,
            sound.reverb_gain,
            sound.space_distance,
            sound.fade_in,
            sound.fade_out
        ],
        [900., 80., 0.3, 7., 1., 2.]
    );
    assert_eq!(
        sound.cone,
        Some(Cone {
            inner: 30.,
            outer: 90.,
            gain: 0.1,
            hf_gain: 0.2
        })
    );
    assert_eq!(
        sound.limit,
        Some(Limit {
            instances: 3,
            steal: Steal::Farthest
        })
    );
    assert_eq!(
        sound.tempo,
        Some(Tempo {
            beats_per_minute: 120.,
            beats_per_bar: 3,
            first_beat: 0.25
        })
    );
    assert_eq!(sound.start_on, Some(Boundary::Bar));
    let markers = sound
        .markers
        .iter()
        .map(|marker| (marker.name.text(), marker.time));
    assert!(markers.eq([("early", 4.), ("late", 9.)]));
}

#[test]
fn an_outer_angle_alone_makes_a_cone_with_a_hard_edge() {
    let cone = load_sound("ConeOuterAngle(90);")
        .clean()
        .sound("a")
        .cone
        .unwrap();
    assert_eq!((cone.inner, cone.outer, cone.gain), (90., 90., 0.));
}

#[test]
fn heirs_share_a_repeated_property_unless_they_write_their_own() {
    let loaded = load(
        r#"Sound() { Name("a"); Marker("x", 1); Marker("y", 2); }
        Sound() { Name("b"); Inherit("a"); } Sound() { Name("c"); Inherit("a"); Marker("z", 3); }"#,
    )
    .clean();
    let [a, b, c] = ["a", "b", "c"].map(|name| &loaded.sound(name).markers);
    assert!(Arc::ptr_eq(a, b));
    assert_eq!((a.len(), c.len()), (2, 1));
}

#[test]
fn a_bus_may_duck_a_later_one_and_has_its_effects() {
    let loaded = load(
        r#"Bus() { Name("voice"); AttenuateBus("music"); Attenuation(0.5); AttenuationLeadOut(2); Solo(); }
        Bus() { Name("music"); Pitch(2); LowPass(900); HighPass(80); Compressor(0.5, 4); Mute(1); MaxInstances(6);
            ParameterGraph("depth", "g", "LowPass"); }
        ParameterGraph() { Name("g"); ControlPoint(0, 500); }"#,
    )
    .clean();
    let [_, voice, music] = &loaded.definitions.buses[..] else {
        panic!("three buses")
    };
    assert_eq!(
        voice.ducking,
        Some(Ducking {
            bus: 2,
            attenuation: 0.5,
            lead_in: 1.,
            lead_out: 2.
        })
    );
    assert_eq!(
        [voice.solo, voice.mute, music.solo, music.mute],
        [true, false, false, true]
    );
    assert_eq!(
        [music.pitch, music.low_pass, music.high_pass],
        [2., 900., 80.]
    );
    assert_eq!(
        music.compression,
        Some(Compression {
            threshold: 0.5,
            ratio: 4.,
            attack: 0.005,
            release: 0.1
        })
    );
    assert_eq!(
        music.limit,
        Some(Limit {
            instances: 6,
            steal: Steal::None
        })
    );
    assert_eq!(music.mappings[0].graph.at(0.), 500.);
}

#[test]
fn a_group_exists_by_being_named_or_defined() {
    let loaded = load(
        r#"Sound() { Name("a"); Group("loose"); } Sound() { Name("b"); Group("GUNS"); }
        SoundGroup() { Name("guns"); Gain(0.5); Pitch(2); MaxInstances(4); }"#,
    )
    .clean();
    let group = |name| {
        let group = &loaded.definitions.groups[loaded.sound(name).group.unwrap()];
        (
            group.name.text(),
            group.gain,
            group.pitch,
            group.limit.is_some(),
        )
    };
    assert_eq!(
        [group("a"), group("b")],
        [("loose", 1., 1., false), ("guns", 0.5, 2., true)]
    );
}

#[test]
fn a_snapshot_holds_bus_blocks_which_define_no_buses() {
    let loaded = load(
        r#"Snapshot() { Name("s"); FadeInTime(1); Bus() { Name("fx"); Gain(0.5); LowPass(800); }
            Bus() { Name("Root"); Pitch(2); HighPass(90); } Bus() { Name("FX"); } Bus() { Name("fz"); } }
        Bus() { Name("fx"); }"#,
    )
    .reports(&["warning: `s` already changes the bus `FX`", "error: no bus named `fz` -> fx"]);
    let snapshot = &loaded.definitions.snapshots[0];
    assert_eq!(
        (
            snapshot.fade_in,
            snapshot.fade_out,
            loaded.definitions.buses.len()
        ),
        (1., 0.25, 2)
    );
    assert_eq!(
        snapshot.buses,
        [
            Adjustment {
                bus: 1,
                gain: 0.5,
                pitch: 1.,
                low_pass: 800.,
                high_pass: 0.
            },
            Adjustment {
                bus: 0,
                gain: 1.,
                pitch: 2.,
                low_pass: f32::INFINITY,
                high_pass: 90.
            },
        ]
    );
}

#[test]
fn an_unclosed_bus_block_does_not_swallow_the_next() {
    let loaded = load(
        r#"Bus() { Name("fx"); } Snapshot() { Name("s"); Bus() { Name("fx"); Bus() { Name("Root"); } }"#,
    )
    .reports(&["error: this `Bus` has no closing `}`"]);
    assert_eq!(loaded.definitions.snapshots[0].buses.len(), 2);
}

#[test]
fn a_space_has_its_preset_its_gains_and_its_shapes() {
    let loaded = load(
        r#"Space() { Name("hall"); I3DL2ReverbPreset("p"); DirectGain(2); DirectHFGain(0.1); RoomGain(3);
            RoomHFGain(0.2); RoomRollOffFactor(4); ObstructionHFGain(0.3); ObstructionLFRatio(0.4);
            OcclusionHFGain(0.5); OcclusionLFRatio(0.6); Priority(5); Box(4, 2, 6, 1, 5, 3); Sphere(1, 2, 3, 4); }
        I3DL2ReverbPreset() { Name("p"); RoomGain(0.1); RoomHFGain(0.2); RoomRollOff(3); DecayTime(4);
            DecayHFRatio(1.5); ERGain(0.6); ERDelay(0.07); ReverbGain(8); ReverbDelay(0.09); Diffusion(10);
            Density(11); HFReference(1200); }"#,
    )
    .clean();
    let hall = &loaded.definitions.spaces[1];
    assert_eq!(
        [
            hall.direct_gain,
            hall.direct_hf_gain,
            hall.room_gain,
            hall.room_hf_gain,
            hall.room_roll_off,
            hall.obstruction_hf_gain,
            hall.obstruction_lf_ratio,
            hall.occlusion_hf_gain,
            hall.occlusion_lf_ratio,
            hall.priority
        ],
        [2., 0.1, 3., 0.2, 4., 0.3, 0.4, 0.5, 0.6, 5.]
    );
    let preset = ReverbPreset {
        spu_mode: None,
        room_gain: 0.1,
        room_hf_gain: 0.2,
        room_roll_off: 3.,
        decay_time: 4.,
        decay_hf_ratio: 1.5,
        er_gain: 0.6,
        er_delay: 0.07,
        reverb_gain: 8.,
        reverb_delay: 0.09,
        diffusion: 10.,
        density: 11.,
        hf_reference: 1200.,
    };
    assert_eq!(hall.preset, Some(preset));
    assert_eq!(
        hall.shapes,
        [
            Shape::Box {
                min: [1., 2., 3.],
                max: [4., 5., 6.]
            },
            Shape::Sphere {
                centre: [1., 2., 3.],
                radius: 4.
            }
        ]
    );
}

#[test]
fn default_comes_first_and_connections_go_both_ways() {
    let loaded = load(
        r#"Space() { Name("a"); ConnectedList() { Space("b", 0.7); Space("Default", 0.1); Space("a", 0); } }
        Space() { Name("b"); ConnectedList() { Space("a", 0.9); Space("a", 0.2); Space("c", 1); } }
        Space() { Name("default"); DirectGain(0.5); }"#,
    )
    .reports(&[
        "warning: `a` is connected to itself",
        "warning: `b` is connected to `a` twice",
        "error: no space named `c`",
    ]);
    let spaces = loaded.definitions.spaces.iter();
    let spaces: Vec<_> = spaces
        .map(|one| (one.name.text(), one.priority, one.connections.clone()))
        .collect();
    assert_eq!(
        spaces,
        [
            ("default", -1., vec![(1, 0.1)]),
            ("a", 0., vec![(0, 0.1), (2, 0.7)]),
            ("b", 0., vec![(1, 0.2)])
        ]
    );
}

#[test]
fn a_language_has_a_folder_and_may_have_a_fallback() {
    let loaded = load(
        r#"Language() { Name("a"); Fallback("b"); } Language() { Name("b"); Folder("bb"); Fallback("B"); }"#,
    )
    .reports(&["warning: `B` falls back on itself"]);
    let languages = loaded.definitions.languages.iter();
    let languages = languages.map(|one| (one.folder.text(), one.fallback));
    assert!(languages.eq([("a", Some(1)), ("bb", None)]));
}
