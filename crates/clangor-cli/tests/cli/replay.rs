use clangor::{Bank, Engine, Settings};
use clangor_formats::decode;

use crate::desk::Desk;

/// Runs a game for half a second on the desk's project, leaves `game.cap`, and returns what it produced.
fn game(desk: &Desk, profile: &str) -> Vec<f32> {
    let settings = Settings::default()
        .profile(profile)
        .rate(44_100)
        .capture(desk.path("game.cap"));
    let (mut audio, mut renderer) =
        Engine::offline(Bank::load(desk.path("p")).unwrap(), settings).unwrap();
    let mut output = vec![0.0; 2 * 22_050];
    for (frame, buffer) in output.chunks_mut(2 * 735).enumerate() {
        match frame {
            3 => _ = audio.play("beep"),
            20 => _ = audio.play("boop"),
            _ => {}
        }
        audio.update();
        renderer.render(buffer);
    }
    output
}

fn samples(desk: &Desk) -> Vec<f32> {
    decode(&desk.read("out.wav")).unwrap().samples.to_f32()
}

#[test]
fn it_gives_the_games_bytes_without_the_games_files() {
    let desk = Desk::new();
    let produced = game(&desk, "modern");
    std::fs::remove_dir_all(desk.path("p")).unwrap();
    desk.run("replay game.cap -o out.wav --trace t.jsonl --plot p.png", 0)
        .mentions(&["this is what the game produced"]);
    assert!(produced.iter().any(|&sample| sample > 0.2) && samples(&desk) == produced);
    assert_eq!(desk.audio("out.wav")[0].rate, 44_100);
    assert!(desk.read("p.png").starts_with(b"\x89PNG"));
    let refusal = desk.trace("t.jsonl").pop().unwrap();
    assert_eq!([&refusal["event"], &refusal["sound"]], ["refuse", "boop"]);

    desk.run("replay game.cap -o out.wav --seconds 0.2", 0);
    assert!(samples(&desk) == produced[..2 * 8820]);
}

#[test]
fn it_goes_through_edited_sounds_or_another_profile() {
    let desk = Desk::new();
    let (other, produced) = (game(&desk, "battlefront"), game(&desk, "modern"));
    desk.run("replay game.cap -o out.wav --profile battlefront", 0);
    assert!(other != produced && samples(&desk) == other);

    let text = String::from_utf8(desk.read("p/sounds.snd")).unwrap();
    desk.write("p/sounds.snd", text.replace("Gain(0.5)", "Gain(0.125)"));
    let said = desk.run("replay game.cap p -o out.wav", 0);
    assert!(!said.err.contains("checksums"));
    assert!(
        samples(&desk)
            .iter()
            .map(|sample| 4.0 * sample)
            .eq(produced)
    );
}

#[test]
fn what_cannot_be_replayed_is_refused_with_its_cause() {
    let desk = Desk::new();
    game(&desk, "modern");
    let whole = desk.read("game.cap");
    desk.write("cut.cap", &whole[..100]);
    desk.run("replay cut.cap -o new.wav", 1)
        .mentions(&["cut.cap", "cut short"]);
    desk.run("replay p/tone.wav -o new.wav", 1)
        .mentions(&["tone.wav", "not a capture"]);
    desk.run("replay game.cap -o game.cap", 2)
        .mentions(&["both an input and an output"]);
    desk.run("replay game.cap -o new.wav --rate 48000", 2)
        .mentions(&["--rate"]);
    desk.run("replay game.cap -o new.wav --profile nope", 1)
        .mentions(&["nope"]);
    assert!(!desk.path("new.wav").exists());
}

#[test]
fn audit_reads_captures_alone_or_through_a_project() {
    let desk = Desk::new();
    game(&desk, "modern");
    let alone = desk.run("audit game.cap", 0);
    assert!(
        alone.text().contains("`boop`") && alone.text().contains("1 of 2 sounds"),
        "{}",
        alone.text()
    );

    desk.write("p/more.snd", r#"Sound() { Name("boop"); Inherit("beep"); } Scene() { Name("h"); Duration(1); At(0) { Play("hum"); } }"#);
    assert!(
        desk.run("audit p game.cap", 0)
            .text()
            .contains("2 of 3 sounds")
    );
    desk.run("audit p game.cap --scene h --min-coverage 100", 0);
    desk.run("audit game.cap --scene h", 2);
}
