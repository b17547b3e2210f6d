use super::*;

#[test]
fn at_the_stream_limit_a_more_important_stream_keeps_what_it_took_while_it_opens() {
    let text = stream("wind", "c", "Looping(1); Priority(0);")
        + &stream("line", "a", "Looping(1);")
        + &profile("Streams(1);");
    let mut rig = live(&text, "test");
    let wind = rig.audio.play("wind");
    run_until_voices(&mut rig, 1);
    let line = rig.audio.play("line");
    let statuses = |rig: &Rig| [wind, line].map(|it| rig.audio.status(it));
    for _ in 0..200 {
        if statuses(&rig)[1] != Status::Audible {
            run_until_voices(&mut rig, 0);
        }
    }
    assert_eq!(statuses(&rig), [Status::Virtual, Status::Audible]);
}

#[test]
fn stems_start_together_when_one_must_take_its_stream_from_another_sound() {
    let text = stream("wind", "c", "Looping(1); Priority(0);")
        + &stream("l", "a", "Looping(1); Tempo(120);")
        + &stream("r", "b", "Looping(1); Tempo(120);")
        + &layered("song", r#"Layer("l", "l"); Layer("r", "r");"#)
        + &profile("Streams(2);");
    let mut rig = live(&text, "test");
    let wind = rig.audio.play("wind");
    run_until_voices(&mut rig, 1);
    rig.audio.play("song");
    let mut events = Vec::new();
    wait_until("both stems", || {
        events.extend(run_until_voices(&mut rig, 0));
        if rig.audio.status(wind) == Status::Virtual {
            rig.audio.stop(wind);
        }
        ["l", "r"].iter().all(|it| !starts(&events, it).is_empty())
    });
    assert_eq!(starts(&events, "l"), starts(&events, "r"));
}

#[test]
fn a_switch_keeps_its_choice_while_its_stream_opens() {
    let text = stream("yes", "a", "")
        + &stream("no", "b", "")
        + r#"Switch() { Name("reply"); Value("mood"); Case("glad", "yes"); Case("cross", "no"); }"#;
    let mut rig = live(&text, "modern");
    for mood in ["glad", "cross"] {
        rig.audio.set(Scope::GLOBAL, "mood", mood);
        rig.audio.play("reply");
    }
    let events = run_until_voices(&mut rig, 2);
    assert_eq!(["yes", "no"].map(|it| starts(&events, it).len()), [1, 1]);
}
