use serde_json::json;

use crate::desk::Desk;

const MISSPELT: &str = "\nSound() { Name(\"bad\"); SampleList() { Sample(\"tonne\"); } }";

#[test]
fn check_passes_a_clean_project() {
    let desk = Desk::new();
    let said = desk.run("check p", 0);
    assert_eq!(said.text(), "Checked 3 definitions: no problems.\n");
    assert_eq!(said.err, "");
    assert_eq!(desk.run("check p --json", 0).json(), json!([]));
}

#[test]
fn check_fails_on_an_error_with_its_place_excerpt_and_suggestion() {
    let said = Desk::with(MISSPELT).run("check p", 1);
    said.mentions(&["more.snd:2:46", "Sample(\"tonne\")", "did you mean `tone`?"]);
    assert!(!said.err.contains('\x1b'), "a pipe got colour");
    assert_eq!(said.text(), "Checked 4 definitions: 1 error.\n");
}

#[test]
fn check_gives_the_same_facts_as_json() {
    let problems = Desk::with(MISSPELT)
        .run("check p/more.snd --json", 1)
        .json();
    let keys = ["severity", "file", "line", "column", "suggestion"];
    let facts = keys.map(|key| &problems[0][key]);
    assert_eq!(json!(facts), json!(["error", "p/more.snd", 2, 46, "tone"]));
    assert_eq!(problems[0]["message"], "no sample named `tonne`");
}

#[test]
fn check_warns_of_a_bad_file_that_no_sound_uses_and_still_passes() {
    let desk = Desk::new();
    desk.write("p/spare.wav", "RIFF");
    desk.run("check p", 0).mentions(&["warning", "spare.wav"]);
}

#[test]
fn check_names_the_unused_files_in_one_warning() {
    let desk = Desk::new();
    for name in ["p/old.wav", "p/older.wav"] {
        desk.write(name, desk.read("p/tone.wav"));
    }
    let said = desk.run("check p", 0);
    said.mentions(&["no sound uses 2 audio files: `old.wav`, `older.wav`"]);
    assert_eq!(said.text(), "Checked 3 definitions: 1 warning.\n");
}

#[test]
fn list_applies_inheritance() {
    let desk = Desk::new();
    let hum = json!({
        "kind": "sound", "name": "hum", "file": "p/sounds.snd", "line": 2,
        "properties": {
            "Inherit": "beep", "Gain": 0.5, "Looping": 1,
            "SampleList": [{ "name": "tone", "weight": 1, "interval": 0, "intervalDev": 0 }],
        },
    });
    assert_eq!(desk.run("list p/sounds.snd --json", 0).json()[1], hum);
    let said = desk.run("list p/sounds.snd", 0);
    let words = said.text().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("sound hum (p/sounds.snd:2) Inherit \"beep\" Gain 0.5 Looping 1"));
}

#[test]
fn list_carries_on_past_errors() {
    let said = Desk::with(MISSPELT).run("list p --json", 0);
    assert_eq!(said.json().as_array().unwrap().len(), 4);
    said.mentions(&["1 error", "clangor check"]);
}

#[test]
fn the_platform_chooses_blocks() {
    let desk = Desk::with("#ifplatform ps2\nBus() { Name(\"small\"); }\n#endifplatform ps2\n");
    assert!(!desk.run("list p", 0).text().contains("bus small"));
    let said = desk.run("list p --platform ps2", 0);
    assert!(said.text().contains("bus small"));
}
