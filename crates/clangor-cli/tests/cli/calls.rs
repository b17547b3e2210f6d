use crate::desk::Desk;

#[test]
fn a_wrong_call_is_status_2_and_writes_nothing() {
    let desk = Desk::new();
    let options = [
        "--rate 7999",
        "--rate fast",
        "--format s8",
        "--layout 6.1",
        "--platform amiga",
        "--seconds 0",
        "--seconds -1",
        "--seconds nan",
        "--seconds inf",
        "--seed -1",
        "--simd mmx",
        "--interpolation best",
        "--scene late",
        "--trace ./out.wav",
    ];
    let renders = options.map(|option| format!("render p --sound beep -o out.wav {option}"));
    let others = ["", "mix", "check", "render p -o x", "render p --sound beep"];
    for words in renders.iter().map(String::as_str).chain(others) {
        let said = desk.run(words, 2);
        assert!(said.out.is_empty() && !said.err.is_empty(), "{words}");
    }
    assert!(desk.outputs().is_empty());
}

#[test]
fn an_unknown_name_or_path_is_status_1_with_a_suggestion() {
    let desk = Desk::new();
    for (words, phrase) in [
        ("p --sound bepe", "did you mean `beep`?"),
        ("p --scene lat", "did you mean `late`?"),
        ("p --sound hum --profile modren", "did you mean `modern`?"),
        ("p --sound xylophone", "the project has `beep`, `hum`"),
        ("p --sound late", "use `--scene late`"),
        ("p --scene beep", "use `--sound beep`"),
        ("p nowhere --sound beep", "cannot read `nowhere`"),
    ] {
        let said = desk.run(&format!("render {words} -o out.wav"), 1);
        said.mentions(&[phrase]);
    }
    assert!(desk.outputs().is_empty());
}

#[test]
fn a_prefix_chooses_the_kind_and_an_empty_one_says_so() {
    let desk = Desk::with(
        r#"SoundLayered() { Name("beep"); Layer("a", "hum"); }
           SoundStream() { Name("theme"); } Music() { Name("battle"); }"#,
    );
    assert_eq!(desk.render("--sound sound:BEEP")[0].len(), 4800);
    for (name, phrase) in [
        ("battle", "`battle` has no `SoundStream`"),
        ("layered:hum", "no layered sound named `hum`"),
        ("theme", "stream `theme` has no segments"),
        ("sound:theme", "no sound named `theme`"),
    ] {
        let said = desk.run(&format!("render p --sound {name} -o x.wav"), 1);
        said.mentions(&[phrase]);
    }
}
