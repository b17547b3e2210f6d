use clangor_manual::{BLOCKS, example};
use clangor_testkit::{Signal, assert_near, decibels};

use super::{is_apart, run_apart};
use crate::desk::Desk;

/// The language and the text of each code block.
fn blocks() -> impl Iterator<Item = (&'static str, &'static str)> {
    let blocks = BLOCKS.iter().filter(|it| it.page == "tutorial");
    blocks.map(|it| (it.language, it.text))
}

/// Does as the page says, from top to bottom. What it shows as output must be what the last command gave.
fn follow() -> Desk {
    let desk = Desk::new();
    let (mut printed, mut last_word) = (String::new(), "");
    for (language, text) in blocks() {
        match language {
            "snd" => desk.write(
                text.lines().next().unwrap().strip_prefix("// ").unwrap(),
                text,
            ),
            "sh" => {
                for line in text.lines() {
                    let (command, remark) = line.split_once('#').unwrap_or((line, ""));
                    let (words, fails) = (
                        command.strip_prefix("clangor ").unwrap(),
                        remark == " fails",
                    );
                    let said = desk.run(words, fails.into());
                    printed = format!("{}{}", said.text(), said.err).replace('\\', "/");
                    let complains = ["error:", "warning:", "note:"]
                        .iter()
                        .any(|it| printed.contains(it));
                    assert_eq!(complains, fails, "{line}\n{printed}");
                    last_word = words.split_whitespace().last().unwrap();
                }
            }
            "text" => assert!(text.lines().all(|line| printed.contains(line)), "{printed}"),
            "json" => {
                let shown = text.lines().map(|line| line.parse().unwrap());
                assert_eq!(
                    desk.trace(last_word),
                    shown.collect::<Vec<serde_json::Value>>()
                );
            }
            // The game needs a process of its own.
            "rust" => {}
            other => panic!("nothing tests a block of `{other}`"),
        }
    }
    desk
}

fn left(desk: &Desk, name: &str) -> Signal {
    let [left, _] = desk.audio(name);
    left
}

/// What the trace of a scene says has started, and when.
fn starts(desk: &Desk, scene: &str) -> Vec<(String, f64)> {
    desk.run(
        &format!("render my-sounds --scene {scene} -o out.wav --trace t"),
        0,
    );
    let lines = desk
        .trace("t")
        .into_iter()
        .filter(|line| line["event"] == "start");
    lines
        .map(|line| {
            (
                line["sound"].as_str().unwrap().into(),
                line["time"].as_f64().unwrap(),
            )
        })
        .collect()
}

#[test]
fn every_step_runs_and_sounds_as_the_page_says() {
    if is_apart() {
        return example!("tutorial", 1).unwrap();
    }
    let desk = follow();
    // The demo's samples peak at 0.7.
    assert_near!(left(&desk, "ding.wav").peak(), 0.35, 0.01);
    assert!(desk.read("knocking.wav") != desk.read("knocking-again.wav"));
    the_goose_crosses_from_left_to_right(&desk);
    the_horn_takes_three_quarters_off_the_surf(&desk);
    the_cellar_rings_and_muffles(&desk);

    let boots = starts(&desk, "ashore").into_iter().map(|(sound, _)| sound);
    let boots: Vec<_> = boots.filter(|sound| sound.starts_with("boot")).collect();
    assert_eq!(
        boots,
        ["boot_wood", "boot_wood", "boot_stone", "boot_stone"]
    );
    assert_eq!(
        starts(&desk, "daybreak"),
        [("calm".into(), 0.0), ("lively".into(), 4.8)]
    );

    let (game, heard) = run_apart(
        &desk,
        "tutorial::every_step_runs_and_sounds_as_the_page_says",
    );
    assert!(
        game.text().contains("bar 1") && game.err.is_empty(),
        "{}",
        game.err
    );
    assert!(heard.iter().all(|side| side.peak() > 0.1));
}

fn the_goose_crosses_from_left_to_right(desk: &Desk) {
    let [left, right] = desk.audio("flyby.wav");
    let lean =
        |from: f64| left.during(from..from + 1.0).rms() / right.during(from..from + 1.0).rms();
    assert!(lean(0.5) > 5.0 && lean(4.5) < 0.2);
}

fn the_horn_takes_three_quarters_off_the_surf(desk: &Desk) {
    // With the horn taken out of the mix, what is left is the surf.
    desk.run(
        "render my-sounds --sound foghorn --seconds 9 -o horn.wav",
        0,
    );
    desk.run("render my-sounds --sound surf --seconds 11 -o surf.wav", 0);
    let [mix, horn, surf] = ["warning.wav", "horn.wav", "surf.wav"].map(|name| left(desk, name));
    let share = |from: f64| {
        let (mix, horn) = (
            mix.during(from..from + 1.0),
            horn.during(from - 2.0..from - 1.0),
        );
        let rest = Signal::from_fn(mix.rate, mix.len(), |at| f64::from(mix[at] - horn[at]));
        rest.rms() / surf.during(from..from + 1.0).rms()
    };
    assert_near!(share(3.0), 0.25, 0.01);
    assert_near!(share(9.5), 1.0, 0.01);
}

fn the_cellar_rings_and_muffles(desk: &Desk) {
    let mix = left(desk, "downstairs.wav");
    let tail = |step: f64| mix.during(step + 0.8..step + 1.2).rms();
    assert!(decibels(tail(5.0) / tail(0.0)) > 30.0);
    let ding = mix.during(8.0..8.5).rms() / left(desk, "ding.wav").during(0.0..0.5).rms();
    assert!((0.05..0.5).contains(&ding), "{ding}");
}

#[test]
fn the_game_uses_only_names_that_the_steps_gave() {
    let text = |language| {
        blocks()
            .filter(move |block| block.0 == language)
            .map(|block| block.1)
    };
    let project: String = text("snd").collect();
    let game = text("rust").next().unwrap();
    let literals = game.split('"').skip(1).step_by(2);
    let is_name = |word: &&str| word.chars().all(|it| it.is_ascii_lowercase() || it == '_');
    let unknown = literals
        .filter(is_name)
        .filter(|name| !project.contains(&format!("\"{name}\"")));
    // This is left to the switch's `Default`.
    assert_eq!(unknown.collect::<Vec<_>>(), ["wood"]);
}
