use crate::desk::Desk;

const BROKEN: &str = r#"Sound() { Name("lost"); SampleList() { Sample("absent"); } }
Sound() { Name("cut"); SampleList() { Sample("stump"); } }
Sound() { Name("typo"); Inherit("beep"); Gain("loud"); }
Bus() { Name("stray"); Parent("nowhere"); }
Sound() { Name("routed"); Inherit("beep"); Bus("stray"); }
Profile() { Name("odd"); Law("murphy"); }
Scene() { Name("spoilt"); At(0) { Play("beep"); } At(1) { PlayAt("lost", 1, 0, 0); } }
Scene() { Name("miscast"); At(0) { Play("nobody"); } }
"#;

fn broken() -> Desk {
    let desk = Desk::with(BROKEN);
    desk.write("p/stump.wav", &desk.read("p/tone.wav")[..20]);
    desk
}

#[test]
fn an_error_that_touches_the_subject_is_shown_alone_and_nothing_is_written() {
    let desk = broken();
    for (subject, phrases) in [
        ("--sound lost", ["more.snd:1:", "no sample named `absent`"]),
        ("--sound cut", ["more.snd:2:", "stump.wav"]),
        ("--sound typo", ["more.snd:3:", "Gain"]),
        ("--sound routed", ["more.snd:4:", "`nowhere`"]),
        ("--sound beep --profile odd", ["more.snd:6:", "`murphy`"]),
        ("--scene spoilt", ["more.snd:1:", "`absent`"]),
        ("--scene miscast", ["more.snd:8:", "`nobody`"]),
    ] {
        let said = desk.run(&format!("render p {subject} -o out.wav --trace t"), 1);
        said.mentions(&phrases).mentions(&["also has 5 errors"]);
        assert_eq!(said.err.matches("-->").count(), 1, "{}", said.err);
        assert!(desk.outputs().is_empty());
    }
}

#[test]
fn other_errors_get_one_line_and_change_nothing() {
    let desk = broken();
    let said = desk.run("render p --scene late -o out.wav", 0);
    said.mentions(&["6 errors", "clangor check"]);
    assert_eq!(said.err.lines().count(), 2, "{}", said.err);
    assert!(desk.audio("out.wav") == Desk::new().render("--scene late"));
}

#[test]
fn a_broken_sound_after_the_end_does_not_matter() {
    assert_eq!(
        broken().render("--scene spoilt --seconds 0.5")[0].peak(),
        0.25
    );
}

#[test]
fn a_silent_sound_says_why() {
    let desk = Desk::with(
        r#"Sound() { Name("rare"); Inherit("beep"); PlayProbability(0); }
        Sound() { Name("far"); Inherit("beep"); Mode3D(1); RollInDistance(20); MinDistance(30); }
        Sound() { Name("far_loop"); Inherit("far"); Looping(1); }
        Sound() { Name("mute"); Inherit("beep"); Gain(0); }
        Bus() { Name("off"); Gain(0); }
        Sound() { Name("muted"); Inherit("beep"); Bus("off"); }
        Bus() { Name("shut"); Mute(); } Sound() { Name("gagged"); Inherit("beep"); Bus("shut"); }
        SoundGroup() { Name("none"); Gain(0); } Sound() { Name("hushed"); Inherit("beep"); Group("none"); }
        Switch() { Name("undecided"); Value("surface"); Case("grass", "beep"); }
        SoundLayered() { Name("unlucky"); Layer("only", "rare"); }
        Sound() { Name("template"); }"#,
    );
    for (name, phrase) in [
        ("rare", "`PlayProbability` is 0"),
        ("far", "`RollInDistance` is 20"),
        ("far_loop", "out of range"),
        ("mute", "its `Gain` is 0"),
        ("muted", "bus `off`"),
        ("gagged", "bus `shut` has `Mute`"),
        ("hushed", "group `none`"),
        ("undecided", "`surface` is not set"),
        ("unlucky", "`rare` was not heard"),
    ] {
        let said = desk.run(&format!("render p --sound {name} -o out.wav"), 0);
        said.mentions(&["warning", phrase]);
        assert_eq!(desk.audio("out.wav")[0].peak(), 0.0);
    }
    let said = desk.run("render p --sound template -o out.wav", 1);
    said.mentions(&["has no samples"]);
}
