//! A profile's `Constant`s.

use clangor::Severity;

use super::rig::Source::{Direct, Moving, Static};
use super::rig::*;

fn under(constants: &[(&str, f64)], sample: &str) -> Pod {
    constants
        .iter()
        .fold(Pod::new(sound("it", sample, "")), |pod, (name, value)| {
            pod.profile(&format!(r#"Constant("{name}", {value});"#))
        })
}

/// The gain, and the step of the cutoff, at 260 units.
fn far_off(constants: &[(&str, f64)]) -> (f64, f64) {
    let source = Moving(ahead(260.0));
    let [click, plain] =
        [source, Direct].map(|source| under(constants, "click").hear(source, it(), 0.1));
    let step = (cutoff(&click[0], &plain[0]) - 100.0) * 127.0 / 7900.0;
    (under(constants, "flat").gain(source, it()), step)
}

#[test]
fn each_constant_of_a_curve_moves_its_own_curve_alone() {
    // By default, 127 / (1 + 0.6^2) is 93.4 and 127 / (1 + 0.7^2) is 85.2.
    for (constant, volume, step) in [
        (("Knee", 160.0), 117, 85.0),
        (("DistanceScale", 0.0025), 102, 85.0),
        (("Exponent", 1.0), 79, 85.0),
        (("HFKnee", 160.0), 93, 113.0),
        (("HFDistanceScale", 0.01), 93, 25.0),
        (("HFExponent", 3.0), 93, 95.0),
    ] {
        let measured = far_off(&[constant]);
        assert_near!(measured.0, midi_gain(volume), 1e-4, "{constant:?}");
        assert_near!(measured.1, step, 0.05, "{constant:?}");
    }
}

#[test]
fn a_project_can_have_the_pods_second_configuration() {
    // 127 / (1 + 0.4^2) is 109.48, and 127 / (1 + 0.6^2) is 93.4.
    let (gain, step) = far_off(&[("DistanceScale", 0.002), ("HFDistanceScale", 0.003)]);
    assert_near!(gain, midi_gain(109), 1e-4);
    assert_near!(step, 93.0, 0.05);
}

#[test]
fn the_clipping_radius_and_the_cull_decide_what_starts() {
    let gain = |constant, distance, volume| {
        under(&[constant], "flat").gain(Static(ahead(distance)), it().gain(volume))
    };
    assert_eq!(gain(("ClippingRadius", 90.0), 100.0, 1.0), 0.0);
    assert_near!(
        gain(("ClippingRadius", 600.0), 560.0, 1.0),
        midi_gain(39),
        1e-4
    );
    assert_eq!(gain(("Cull", 0.6), 10.0, 0.5), 0.0);
    assert_near!(gain(("Cull", 0.0), 10.0, 0.1), midi_gain(13), 1e-4);
}

#[test]
fn the_two_ranges_and_the_speed_of_sound_decide_the_shift() {
    let slower = under(&[], "tone").profile("SpeedOfSound(200);");
    for (pod, cents) in [
        (under(&[("DopplerRange", 150.0)], "tone"), -100.0),
        (under(&[("BendRange", 200.0)], "tone"), -200.0),
        (slower, -600.0),
    ] {
        assert_near!(shift(pod, it(), 100.0), cents, 0.05);
    }
    // The guard stops the speed at 99 hundredths of sound's, where the shift is 99 ranges.
    let slight = under(&[("DopplerRange", 10.0)], "tone");
    assert_near!(shift(slight, it(), 250.0), -990.0, 0.1);
}

#[test]
fn the_reverb_scale_is_a_controller() {
    let tail = |constants: &[_]| {
        let pod = under(constants, "click").profile(r#"Reverb("BuiltInHall");"#);
        pod.hear(Static(ahead(10.0)), it(), 0.5)[0]
            .during(0.1..0.45)
            .rms()
    };
    assert_near!(
        tail(&[("ReverbScale", 0.75)]) / tail(&[]),
        95.0 / 38.0,
        1e-3
    );
    assert_eq!(tail(&[("ReverbScale", 0.0)]), 0.0);
}

#[test]
fn the_ears_have_a_delay_and_a_distance() {
    for (constant, seconds) in [
        (("EarDelay", 0.003), 0.0015),
        (("EarDelay", 0.0), 0.0),
        // The source is then half way to the edge of the head.
        (("EarDistance", 40.0), 0.000_375),
    ] {
        let heard = under(&[constant], "noise").hear(Moving(bearing(30.0)), it(), 0.1);
        assert_near!(
            left_lag(&heard[0], &heard[1]),
            seconds,
            1e-6,
            "{constant:?}"
        );
    }
}

/// The one diagnostic of a project, which is then played.
fn complaint(pod: Pod, distance: f32) -> (Severity, String, f64) {
    let mut rig = pod.doubtful_rig();
    let [problem] = rig.audio.diagnostics() else {
        panic!("{:?}", rig.audio.diagnostics());
    };
    let (severity, text) = (problem.severity(), problem.to_string());
    rig.audio.play_at(ahead(distance), "it");
    (severity, text, power_at(&speakers(rig.run(0.06)), 0.05))
}

#[test]
fn an_unknown_constant_is_an_error_with_a_suggestion_and_changes_nothing() {
    let (severity, text, gain) = complaint(under(&[("DistanceScael", 0.002)], "flat"), 300.0);
    assert_eq!(severity, Severity::Error);
    for part in [
        "no constant named `DistanceScael`",
        "test.snd:3",
        "did you mean `DistanceScale`",
        "`EarDelay`",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert_near!(gain, 0.4375, 1e-4);

    let modern = under(&[("Knee", 10.0)], "flat").profile(r#"Law("modern");"#);
    let (_, text, _) = complaint(modern, 1.0);
    assert!(text.contains("that law has none"), "{text}");
}

#[test]
fn a_constant_out_of_range_is_a_warning_and_gives_way_to_the_nearer_end() {
    let (severity, text, gain) = complaint(under(&[("Knee", -50.0)], "flat"), 200.0);
    assert_eq!(severity, Severity::Warning);
    assert!(
        text.contains("`Knee` must be 0 or more") && text.contains("0 is used"),
        "{text}"
    );
    assert_near!(gain, midi_gain(93), 1e-4);

    // 127 / (1 + 0.9^10) is 94.2.
    let (_, text, gain) = complaint(under(&[("Exponent", 40.0)], "flat"), 360.0);
    assert!(
        text.contains("from 0.1 to 10") && text.contains("10 is used"),
        "{text}"
    );
    assert_near!(gain, midi_gain(94), 1e-4);
}
