use crate::rig::*;

/// Constant music on the left, and a one-second line on the right whose bus ducks it.
fn rig(ducking: &str, more: &str) -> Rig {
    let sounds = sound("music", "flat", r#"Looping(1); Pan(-1); Bus("score");"#)
        + &sound("line", "flat", r#"Pan(1); Bus("radio");"#);
    let mut rig = Rig::new(&format!(
        r#"{sounds} {more} Bus() {{ Name("main"); }} Bus() {{ Name("score"); Parent("main"); }}
        Bus() {{ Name("speech"); AttenuateBus("main"); {ducking} }} Bus() {{ Name("radio"); Parent("speech"); }}"#
    ));
    rig.audio.play("music");
    rig
}

fn assert_music(rig: &mut Rig, seconds: f64, levels: &[(f64, f64)]) {
    let mix = rig.run(seconds).mix();
    for &(time, level) in levels {
        assert_near!(mix.gains_at(time)[0], level, 0.015, "at {time}");
    }
    assert!(mix.left.during(0.01..seconds - 0.01).largest_step() < LEVEL / 250.0);
}

#[test]
fn a_line_ducks_the_music_along_straight_lines_of_its_lead_in_and_lead_out() {
    let mut rig = rig(
        "Attenuation(0.6); AttenuationLeadIn(0.4); AttenuationLeadOut(0.8);",
        "",
    );
    rig.audio.at(0.5).play("line");
    assert_music(
        &mut rig,
        2.5,
        &[
            (0.45, 1.0),
            (0.7, 0.7),
            (0.95, 0.4),
            (1.45, 0.4),
            (1.9, 0.7),
            (2.35, 1.0),
        ],
    );
}

#[test]
fn both_leads_are_a_second_unless_they_are_written() {
    let mut rig = rig("Attenuation(1);", "");
    rig.audio.play("line");
    assert_music(
        &mut rig,
        2.2,
        &[(0.5, 0.5), (1.0, 0.0), (1.75, 0.75), (2.1, 1.0)],
    );
}

#[test]
fn it_lasts_until_the_last_line_has_ended_and_does_not_click_with_no_lead() {
    let mut rig = rig(
        "Attenuation(0.5); AttenuationLeadIn(0); AttenuationLeadOut(0);",
        "",
    );
    rig.audio.at(0.1).play("line");
    rig.audio.at(0.6).play("line");
    assert_music(
        &mut rig,
        1.8,
        &[(0.12, 0.5), (0.8, 0.5), (1.4, 0.5), (1.62, 1.0)],
    );
}

#[test]
fn the_deepest_of_two_duckers_applies_and_a_line_that_is_not_heard_ducks_nothing() {
    let alarm = sound("alarm", "flat", r#"Looping(1); Pan(1); Bus("alarms");"#)
        + r#"Bus() { Name("alarms"); AttenuateBus("main"); Attenuation(0.8); AttenuationLeadIn(0); }"#;
    let mut rig = rig("Attenuation(0.5); AttenuationLeadIn(0);", &alarm);
    rig.audio.play_at([500.0, 0.0, 0.0], "alarm");
    rig.audio.at(0.1).play("line");
    rig.audio.at(0.3).play("alarm");
    assert_music(&mut rig, 0.5, &[(0.09, 1.0), (0.2, 0.5), (0.4, 0.2)]);
}
