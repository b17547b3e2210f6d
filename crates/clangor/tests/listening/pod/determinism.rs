//! The pod's own stages give the same bytes however they are run.

use clangor::Simd;

use super::rig::*;

/// Patches and samples circle and pass through the head, under watchers, ducking, stealing and the hall.
fn battle(layout: Layout, simd: Simd, callback: usize) -> Vec<u32> {
    let text = patch("whine", 0, r#"Bus("outside");"#)
        + &sound(
            "hiss",
            "noise",
            r#"Looping(1); PitchDev(0.3); Bus("outside");"#,
        )
        + &patch(
            "beep",
            1,
            r#"Bus("inside"); Speaker("rear_left"); Mode3D(0);"#,
        )
        + r#"Bus() { Name("inside"); }
        Bus() { Name("outside"); AttenuateBus("inside"); Attenuation(0.5); AttenuationLeadIn(0.1); }
        Sequence() { Name("beeper"); Sound("beep"); Looping(1); At(0) { Note(58, 0.5); } }
        Watchers() { Name("set"); Match("on", 1) { Play("beeper"); }
            Scale("distance", 0, 200) { Drive("beeper", "Tempo", 900, 300); } }"#;
    let resonant = looped(sine(700), &[(CUTOFF, 57), (RESONANCE, 87), (ATTACK, 50)]);
    let mut pod = Pod::new(text)
        .program(0, vec![resonant, looped(sine(1300), &[(PAN, 0)])])
        .program(1, vec![looped(sine(1000), &[(RELEASE, 100)])])
        .profile(r#"Reverb("BuiltInHall"); Voices(6);"#)
        .layout(layout);
    pod.settings = pod.settings.simd(simd);
    let mut rig = pod.rig();
    rig.callback = callback;
    let emitters = ["whine", "hiss", "whine", "hiss"].map(|name| {
        let emitter = rig.audio.emitter([0.0; 3]);
        rig.audio.play_on(emitter, name);
        emitter
    });
    rig.audio
        .play_on(emitters[2], Play::new("set").with("on", 1));
    for frame in 0..12 {
        for (emitter, scale) in emitters.into_iter().zip([0.05, 1.0, 9.0, 30.0]) {
            let place = bearing(f64::from(frame) * 90.0 / f64::from(scale + 1.0));
            rig.audio.move_to(
                emitter,
                place.map(|along| along * scale * (1.0 + frame as f32 / 20.0)),
            );
        }
        rig.run(0.05);
    }
    assert!(speakers(&rig).iter().all(|speaker| speaker.rms() > 0.02));
    rig.output.iter().map(|sample| sample.to_bits()).collect()
}

#[test]
fn every_instruction_set_and_callback_size_gives_the_same_bytes() {
    for layout in [Layout::Stereo, Layout::Quad] {
        let usual = battle(layout, Simd::Portable, 512);
        for simd in [Simd::Avx2, Simd::Avx512] {
            assert!(
                !simd.is_available() || battle(layout, simd, 512) == usual,
                "{layout:?} on {simd:?}"
            );
        }
        for callback in [1, 64, 441, 4096] {
            assert!(
                battle(layout, Simd::Auto, callback) == usual,
                "{layout:?} by {callback}"
            );
        }
    }
}
