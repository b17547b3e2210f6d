//! Each block of commands, among files of the names that it uses, and the output that the pages show.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use clangor::{Bank, Engine, Settings};
use clangor_formats::thug::track_key;
use clangor_manual::{BLOCKS, blocks};
use clangor_testkit::munged::{Entry, bank, config, file, level};
use clangor_testkit::pulse::Server;
use clangor_testkit::{Signal, pcm_wav};
use serde_json::Value;

use super::ROOT;
use crate::bink;
use crate::desk::{Desk, PROGRAM, Said, tone};

pub const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

/// How the commands begin that build or test Clangor itself. One of these tests cannot wait for those.
const FOR_DEVELOPERS: [&str; 10] = [
    "CLANGOR_",
    "bench/",
    "cargo fuzz",
    "cargo install",
    "cargo run --release -p clangor-stress",
    "cargo test",
    "cd ",
    "node ",
    "scripts/",
    "target/",
];

/// Runs a page's commands in order, and returns what each printed.
fn follow(page: &str, desk: &Desk) -> Vec<String> {
    let server = Server::running(48_000);
    let programs = Path::new(PROGRAM).parent().unwrap();
    let mut setting = format!("PATH='{}':$PATH;", programs.display());
    let mut printed = Vec::new();
    for line in blocks(page, "sh").concat().lines() {
        let mut line = line.split(" #").next().unwrap().trim().to_owned();
        if FOR_DEVELOPERS.iter().any(|start| line.starts_with(start)) {
            assert_its_scripts_exist(&line);
            continue;
        } else if line.starts_with("G=") {
            setting += &(line.replace("/path/to/", "") + ";");
            continue;
        } else if let Some((_, example)) = line.split_once("--example ") {
            line = format!("'{}'/{}", examples(programs), example.replace(" -- ", " "));
        }
        line = line.replace("cargo run --release --", "clangor");
        let is_endless = ["studio", "--watch", "swarm"]
            .iter()
            .any(|it| line.contains(it));
        if line.contains("clangor studio") {
            line += " --no-open";
        } else if (line.contains("clangor play") || line.contains("clangor demo"))
            && !line.contains(" -o ")
        {
            line += " --seconds 0.2";
        }
        let mut shell = desk.prepare(server.command("sh"), "-c");
        shell.arg(format!("{setting} exec {line}"));
        printed.push(match is_endless {
            true => first_line(shell),
            false => Said::by(shell, 0).text().to_owned(),
        });
    }
    printed
}

fn assert_its_scripts_exist(line: &str) {
    let is_script = |word: &&str| {
        ["bench/", "scripts/", "studio/"]
            .iter()
            .any(|it| word.starts_with(it))
    };
    for script in line.split(' ').filter(is_script) {
        assert!(Path::new(ROOT).join(script).is_file(), "{line}");
    }
}

/// The folder of the library's examples, which testing the whole workspace has built.
fn examples(programs: &Path) -> String {
    let folder = programs.join("examples");
    if !folder.join("swarm").exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--workspace", "--all-features", "--examples"]);
        Said::by(cargo, 0);
    }
    folder.display().to_string()
}

/// What a command that runs until it is stopped has to say first.
fn first_line(mut command: Command) -> String {
    let (reader, writer) = io::pipe().unwrap();
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut lines = BufReader::new(reader).lines();
    let line = lines.next().unwrap().unwrap();
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None, "{line}");
    assert!(!line.starts_with("error"), "{line}");
    line
}

pub fn two_banks(desk: &Desk) {
    desk.write("sounds/common/a.snd", r#"Bus() { Name("birds"); }"#);
    let gulls = r#"Sound() { Name("gulls"); Bus("birds"); SampleList() { Sample("cry"); } }"#;
    desk.write("sounds/harbour/a.snd", gulls);
    desk.write("sounds/harbour/cry.wav", pcm_wav(&[&tone()]));
}

/// The sources of a Battlefront world with one sound, and the level that the game's tools make of them.
fn world(desk: &Desk, name: &str, sound: &str, munged: &str) {
    let text = format!(
        r#"SoundProperties() {{ Name("{sound}"); Gain(1); SampleList() {{ Sample("shot", 1); }} }}"#
    );
    let (era, folder) = (format!("{name}cw"), format!("Sound/worlds/{name}"));
    desk.write(
        &format!("{folder}/{name}.req"),
        format!(r#"ucft {{ REQN {{ "lvl" "{era}" }} }}"#),
    );
    desk.write(
        &format!("{folder}/{era}.req"),
        format!(r#"ucft {{ REQN {{ "bnk" "{era}" }} REQN {{ "config" "{era}" }} }}"#),
    );
    desk.write(&format!("{folder}/{era}.snd"), &text);
    desk.write(&format!("{folder}/{era}.sfx"), "shot.wav");
    desk.write(&format!("{folder}/shot.wav"), pcm_wav(&[&tone()]));
    let chunks = [
        bank(&era, 2, &[Entry::pcm("shot", &tone())]),
        config(&era, &text),
    ];
    desk.write(munged, file(&[level(&era, &chunks)]));
}

fn peak(desk: &Desk, name: &str) -> f64 {
    desk.audio(name)
        .iter()
        .map(Signal::peak)
        .fold(0.0, f64::max)
}

#[test]
fn the_pages_that_need_no_files() {
    // The tests of the C library and of the plugin follow theirs, and `scripts/check-install` follows `rust.md`.
    let others = [
        "banks",
        "battlefront",
        "bevy",
        "binaural",
        "c",
        "command-line",
        "live",
        "plots",
        "profiles",
        "rust",
        "tutorial",
    ];
    let mut pages: Vec<_> = BLOCKS
        .iter()
        .filter(|it| it.language == "sh")
        .map(|it| it.page)
        .collect();
    pages.dedup();
    pages.retain(|page| !others.contains(page));
    let printed: String = pages
        .iter()
        .flat_map(|page| follow(page, &Desk::new()))
        .collect();
    assert!(
        printed.contains("http://127.0.0.1:") && printed.contains("coverage"),
        "{printed}"
    );
}

#[test]
fn banks() {
    let desk = Desk::new();
    two_banks(&desk);
    follow("banks", &desk);
    desk.run(
        "render common.bank harbour.bank --sound gulls -o out.wav",
        0,
    );
    assert_eq!(peak(&desk, "out.wav"), 0.5);
}

#[test]
fn battlefront() {
    let desk = Desk::new();
    desk.write(
        "battlefront/Data/Sound/global/global.snd",
        r#"Bus() { Name("soundfx"); }"#,
    );
    world(&desk, "abc", "my_rifle_fire", "_LVL_PC/SOUND/abc.lvl");
    follow("battlefront", &desk);
    assert_eq!(peak(&desk, "rifle.wav"), 0.5);
    assert!(!desk.names_in("wavs").is_empty());

    let tank = r#"SoundLayered() { Name("tank"); Layer("motor", "hum"); }
        SoundParameterized() { Name("my_tank_engine_parameterized"); SoundLayered("tank"); }"#;
    desk.write(
        "p/tank.snd",
        tank.to_owned() + blocks("battlefront", "snd")[0],
    );
    assert!(desk.render("--scene drive")[0].during(11.0..12.0).peak() > 0.1);
}

#[test]
fn binaural() {
    let desk = Desk::new();
    let scene =
        r#"Scene() { Name("fly_by"); At(0) { Place("bee", 3, 0, 0); Play("beep", "bee"); } }"#;
    desk.write("p/scene.snd", scene);
    fs::rename(desk.path("p"), desk.path("sounds")).unwrap();
    fs::copy(KEMAR, desk.path("my_ears.sofa")).unwrap();
    follow("binaural", &desk);
    let [left, right] = desk.audio("out.wav");
    assert!(right.rms() > 1.5 * left.rms());
}

#[test]
fn command_line() {
    let desk = Desk::new();
    desk.write("intro.bik", bink::three_tracks());
    let wad = pcm_wav(&[&tone()]);
    desk.write(
        "pcm.dat",
        [1, track_key("hello"), 0, wad.len() as u32]
            .map(u32::to_le_bytes)
            .concat(),
    );
    desk.write("pcm.wad", wad);
    desk.write("names.txt", "hello");
    world(&desk, "sea", "rifle_fire", "sea.lvl");
    desk.write(
        "core.lvl",
        file(&[config("global", r#"Bus() { Name("soundfx"); }"#)]),
    );
    desk.write(
        "common.bnk",
        file(&[bank("common", 2, &[Entry::pcm("spare", &tone())])]),
    );
    assert!(
        follow("command-line", &desk)
            .last()
            .unwrap()
            .contains("rifle_fire")
    );
    assert_eq!(desk.names_in("voices"), ["hello.wav"]);

    let [listing, trace] = blocks("command-line", "json")[..] else {
        panic!("there are two");
    };
    let mut list = desk.command("list sounds.snd --json");
    list.current_dir(desk.path("p"));
    assert_eq!(
        Said::by(list, 0).json()[1],
        listing.parse::<Value>().unwrap()[0]
    );
    let scene = r#"Sound() { Name("rare"); Inherit("beep"); PlayProbability(0); }
        Scene() { Name("two"); At(0.125) { Play("rare"); } At(0.5) { Play("beep"); } }"#;
    desk.write("p/more.snd", scene);
    desk.render("--scene two --trace t");
    assert_eq!(
        desk.trace("t"),
        trace
            .lines()
            .map(|line| line.parse().unwrap())
            .collect::<Vec<Value>>()
    );
}

#[test]
fn live() {
    let desk = Desk::new();
    desk.run("init my-sounds", 0);
    let settings = Settings::default().capture(desk.path("run.capture"));
    let (mut audio, mut renderer) =
        Engine::offline(Bank::load(desk.path("my-sounds")).unwrap(), settings).unwrap();
    audio.play("step");
    audio.update();
    renderer.render(&mut [0.0; 24_000]);
    drop((renderer, audio));
    follow("live", &desk);
    assert!(peak(&desk, "run.wav") > 0.05 && desk.read("run.wav") == desk.read("edited.wav"));
}

#[test]
fn plots() {
    let printed = follow("plots", &Desk::new());
    assert_eq!(printed[printed.len() - 2], blocks("plots", "text")[0]);
}

#[test]
fn profiles() {
    let printed = follow("profiles", &Desk::new()).concat();
    // The law has 30 steps.
    for (play, left, right) in [
        ("coin at   50", 12, 12),
        ("coin at  200", 0, 5),
        ("coin at -400", 0, 0),
        ("boss at -400", 10, 0),
    ] {
        let [left, right] = [left, right].map(|steps| f64::from(steps) / 30.0);
        let line = format!("{play}: left {left:.3}, right {right:.3}");
        assert!(printed.contains(&line), "{printed}");
    }
}

#[test]
fn watchers() {
    let desk = Desk::new();
    let scene = r#"Scene() { Name("run"); Duration(1); At(0) { Place("mech", 0, 0, 0); Play("reactor", "mech"); Set("mech", "haet", 1); } }"#;
    desk.write("mech.snd", blocks("watchers", "snd")[0].to_owned() + scene);
    desk.write("alarm.wav", pcm_wav(&[&tone()]));
    assert_eq!(
        desk.run("audit mech.snd", 0).text(),
        blocks("watchers", "console")[0]
    );
}
