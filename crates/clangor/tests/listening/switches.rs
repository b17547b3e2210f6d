use clangor::Scope;

use crate::rig::*;

fn rig(cases: &str) -> Rig {
    let sounds = ["a", "b", "c"].map(|tone| sound(tone, tone, "")).concat();
    Rig::new(&format!(
        "{sounds} Switch() {{ Name(\"step\"); Value(\"surface\"); {cases} }}"
    ))
}

const SURFACES: &str = r#"Case("grass", "a"); Case("stone", "b"); Default("c");"#;

fn heard(rig: &mut Rig) -> [bool; 3] {
    tones(rig.run(0.2).mix().left)
}

#[test]
fn a_word_picks_its_own_case_or_else_the_default() {
    for (word, expected) in [
        ("GRASS", [true, false, false]),
        ("stone", [false, true, false]),
        ("mud", [false, false, true]),
    ] {
        let mut rig = rig(SURFACES);
        rig.audio.play(Play::new("step").with("surface", word));
        assert_eq!(heard(&mut rig), expected, "{word}");
    }
}

#[test]
fn a_number_picks_the_highest_case_that_it_has_reached() {
    for (number, expected) in [
        (0.5, [false; 3]),
        (1.0, [true, false, false]),
        (4.9, [true, false, false]),
        (70.0, [false, true, false]),
    ] {
        let mut rig = rig(r#"Case(5, "b"); Case(1, "a");"#);
        let step = rig.audio.play(Play::new("step").with("surface", number));
        assert_eq!(heard(&mut rig), expected, "{number}");
        let is_refused = outcomes(&rig.events(), step) == [Outcome::Refused(Reason::NoCase)];
        assert_eq!(is_refused, number < 1.0);
    }
}

#[test]
fn a_plays_own_value_comes_before_its_emitters_and_that_before_a_global_one() {
    let heard_with = |emitters: Option<&str>, own: Option<&str>| {
        let mut rig = rig(SURFACES);
        let emitter = rig.audio.emitter([0.0; 3]);
        rig.audio.set(Scope::GLOBAL, "surface", "grass");
        rig.audio.set(emitter, "other", 1);
        rig.audio
            .set(emitter, "surface", emitters.unwrap_or("stone"));
        rig.audio.set(emitter, "another", true);
        if emitters.is_none() {
            rig.audio.unset(emitter, "surface");
        }
        let play = Play::new("step").on(emitter);
        rig.audio
            .play(own.map_or(play, |word| play.with("surface", word)));
        heard(&mut rig)
    };
    assert_eq!(heard_with(None, None), [true, false, false]);
    assert_eq!(heard_with(Some("stone"), None), [false, true, false]);
    assert_eq!(heard_with(Some("stone"), Some("mud")), [false, false, true]);
}

#[test]
fn each_play_reads_the_value_as_it_was_then_however_many_calls_there_are() {
    let mut rig = rig(SURFACES);
    let emitter = rig.audio.emitter([0.0; 3]);
    for surface in ["grass", "stone"] {
        rig.audio.set(emitter, "surface", surface);
        rig.audio.play_on(emitter, "step");
    }
    (0..20_000).for_each(|_| rig.audio.set(emitter, "surface", "mud"));
    assert_eq!(heard(&mut rig), [true, true, false]);
}

#[test]
fn a_later_play_reads_the_value_when_its_time_comes() {
    let mut rig = rig(SURFACES);
    let step = rig
        .audio
        .at(0.1)
        .play(Play::new("step").with("surface", "grass"));
    rig.audio.at(0.05).set(step, "surface", "stone");
    let mix = rig.run(0.4).mix().left;
    assert_eq!(tones(mix.during(0.1..0.3)), [false, true, false]);
}

#[test]
fn a_new_emitter_does_not_have_the_values_of_an_old_one() {
    let mut rig = rig(SURFACES);
    for _ in 0..50 {
        let emitters: Vec<_> = (0..100).map(|_| rig.audio.emitter([0.0; 3])).collect();
        emitters
            .iter()
            .for_each(|&it| rig.audio.set(it, "surface", "grass"));
        rig.run(0.01);
        emitters.iter().for_each(|&it| rig.audio.remove_emitter(it));
        rig.run(0.01);
    }
    let emitter = rig.audio.emitter([0.0; 3]);
    rig.audio.play_on(emitter, "step");
    assert_eq!(
        tones(rig.run(0.3).mix().left.during(1.0..1.2)),
        [false, false, true]
    );
}
