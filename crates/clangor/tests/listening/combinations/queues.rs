use super::*;

#[test]
fn a_sound_that_is_queued_takes_the_place_of_the_one_before_it_in_a_limit() {
    let text = bus_of_one("none") + &sound("line", "flat", r#"Bus("one");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("line");
    let second = rig.audio.play(Play::new("line").after(first));
    assert_eq!(
        outcomes(&rig.run(2.1).events(), second),
        [Outcome::Started, Outcome::Ended(Reason::Finished)]
    );
}

#[test]
fn a_queue_has_no_gap_on_a_bus_that_steals() {
    let text = bus_of_one("oldest") + &sound("line", "flat", r#"Bus("one");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("line");
    rig.audio.play(Play::new("line").after(first));
    let step = rig.run(1.2).mix().left.during(0.9..1.1).largest_step();
    assert!(step < 1e-4, "{step}");
}

#[test]
fn what_is_queued_behind_a_stolen_piece_does_not_steal_the_bus_back() {
    let text = bus_of_one("oldest")
        + &sound("intro", "a", r#"Bus("one");"#)
        + &sound("verse", "b", r#"Bus("one"); Looping(1);"#)
        + &sound("battle", "c", r#"Bus("one"); Looping(1);"#);
    let mut rig = Rig::new(&text);
    let intro = rig.audio.play("intro");
    rig.audio.play(Play::new("verse").after(intro));
    rig.run(0.3).audio.play("battle");
    let heard = tones(rig.run(0.7).mix().left.during(0.5..0.9));
    assert_eq!(heard, [false, false, true]);
}

#[test]
fn a_stop_cancels_the_queue_even_if_the_sample_ends_during_the_fade() {
    let text = sound("first", "a", "Looping(1); FadeOutTime(0.5);") + &sound("second", "b", "");
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("first");
    let second = rig.audio.play(Play::new("second").after(first));
    rig.run(0.8).audio.stop(first);
    assert_eq!(
        outcomes(&rig.run(1.0).events(), second),
        [Outcome::Refused(Reason::Stopped)]
    );
}

#[test]
fn a_stop_cancels_the_queue_even_if_the_last_layer_ends_during_the_fade() {
    let text = sound("a", "a", "") + &layered("first", r#"FadeOutTime(0.5); Layer("x", "a");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("first");
    let second = rig.audio.play(Play::new("a").after(first));
    rig.run(0.8).audio.stop(Target::ALL);
    assert_eq!(
        outcomes(&rig.run(1.0).events(), second),
        [Outcome::Refused(Reason::Stopped)]
    );
}

#[test]
fn a_sound_follows_a_layered_one_with_no_gap() {
    let text = sound("it", "flat", "") + &layered("whole", r#"Layer("x", "it");"#);
    let mut rig = Rig::new(&text);
    let first = rig.audio.play("whole");
    rig.audio.play(Play::new("it").after(first));
    let step = rig.run(1.2).mix().left.during(0.9..1.1).largest_step();
    assert!(step < 1e-4, "{step}");
}

#[test]
fn looping_stems_are_left_at_the_end_of_their_lap_for_what_is_queued() {
    let text = sound("stem", "a", "Looping(1);")
        + &sound("outro", "b", "")
        + &layered("song", r#"Layer("x", "stem");"#);
    let mut rig = Rig::new(&text);
    let song = rig.audio.play("song");
    rig.audio.play(Play::new("outro").after(song));
    let heard = tones(rig.run(1.6).mix().left.during(1.1..1.5));
    assert_eq!(heard, [false, true, false]);
}
