use crate::desk::Desk;

const REACTOR: &str = r#"
Watchers() { Name("reactor"); Trigger("heat", 0.8) { Rise() { Play("hum"); } } }
Scene() { Name("typo"); Duration(1); At(0) { Place("mech", 0, 0, 0); Play("reactor", "mech"); Set("mech", "haet", 1); } }
Scene() { Name("hot"); Duration(1); At(0) { Place("mech", 0, 0, 0); Play("reactor", "mech"); Set("mech", "heat", 0); Set("mech", "heat", 1, 0.5); } }
"#;

#[test]
fn it_reports_what_a_scene_leaves_unheard_and_fails_under_a_coverage() {
    let desk = Desk::with(REACTOR);
    let said = desk.run("audit p --scene typo --scene late", 0);
    let report = said.text().replace('\\', "/");
    assert!(report.contains("p/more.snd:2: `Trigger(\"heat\", 0.8)` in `reactor`: `heat` was never set (the game sets `haet`)"), "{report}");
    assert!(
        report.ends_with("coverage 33.3%: 0 of 1 watchers, 1 of 2 sounds\n"),
        "{report}"
    );
    desk.run("audit p --scene typo --scene late --min-coverage 34", 1)
        .mentions(&["under 34%"]);
    desk.run("audit p --min-coverage 101", 2);
    desk.run("audit p --scene hott", 1)
        .mentions(&["did you mean `hot`"]);
}

#[test]
fn all_the_scenes_count_together() {
    let report = Desk::with(REACTOR)
        .run("audit p --json --min-coverage 100%", 0)
        .json();
    assert_eq!(report["coverage"], 100.0);
    let kinds: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| {
            (
                it["kind"].as_str(),
                it["name"].as_str(),
                it["line"].as_u64(),
            )
        })
        .collect();
    assert_eq!(
        kinds,
        [
            (Some("never published"), Some("heat"), Some(2)),
            (Some("never read"), Some("haet"), None)
        ]
    );
}

#[test]
fn a_broken_sound_is_a_finding_and_a_project_with_no_scene_is_an_error() {
    let desk = Desk::with(
        r#"Sound() { Name("lost"); SampleList() { Sample("gone"); } } Scene() { Name("s"); At(0) { Play("lost"); } }"#,
    );
    assert!(
        desk.run("audit p", 0)
            .text()
            .contains("`lost` was asked for, but not heard: missing sample (once)")
    );
    desk.write("bare.snd", r#"Bus() { Name("b"); }"#);
    desk.run("audit bare.snd", 1).mentions(&["no scenes"]);
}
