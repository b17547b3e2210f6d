use std::io::{BufRead, BufReader};
use std::process::Stdio;

use clangor_testkit::Signal;
use clangor_testkit::pulse::{Recorder, SINK, Server};
use clangor_testkit::wait_until;

use crate::desk::{Desk, PROGRAM, Said};
use crate::layouts::{RINGS, assert_only_turn, tour};

#[track_caller]
fn run(desk: &Desk, server: &Server, words: &str, status: i32) -> Said {
    Said::by(desk.prepare(server.command(PROGRAM), words), status)
}

/// A busy machine can starve the device. The program says so, and that run proves nothing.
fn record_whole(desk: &Desk, server: &Server, words: &str, sink: &str, channels: u16) -> Recorder {
    let whole = (0..8).find_map(|_| {
        let recorder = server.record(sink, 48_000, channels);
        (!run(desk, server, words, 0).err.contains("ran out")).then_some(recorder)
    });
    whole.expect("one run with no underrun")
}

fn sides(recorder: &Recorder, frames: usize) -> Vec<Signal> {
    Signal::split(48_000, 2, &recorder.sound(frames))
}

#[test]
fn play_sends_the_server_what_render_writes() {
    let desk = Desk::with(
        r#"Sound() { Name("vary"); Inherit("beep"); PitchDev(0.3); }
        Scene() { Name("pass"); Duration(0.6);
            At(0) { Play("beep"); Place("e", -4, 0, -1); Move("e", 4, 0, -1, 0.5); }
            At(0.2) { Play("vary", "e"); }
        }"#,
    );
    let rendered = desk.render("--scene pass --seed 7 --trace offline");
    let server = Server::running(48_000);
    server.add_sink("other", 48_000, 2);
    for (sink, option) in [(SINK, ""), ("other", "--device other")] {
        let words = format!("play p --scene pass --seed 7 --trace live {option}");
        let recorder = record_whole(&desk, &server, &words, sink, 2);
        assert!(sides(&recorder, rendered[0].len()) == rendered);
        assert_eq!(desk.trace("live"), desk.trace("offline"));
    }
}

#[test]
fn surround_channels_reach_the_speakers_of_their_names() {
    const SINK_ORDER: [&str; 8] = ["FL", "FR", "FC", "LFE", "BL", "BR", "SL", "SR"];
    let server = Server::running(48_000);
    for ((layout, _, speakers), channels) in RINGS[2..].iter().zip([6, 8]) {
        let (desk, sink) = (tour(speakers), format!("room{channels}"));
        server.add_sink(&sink, 48_000, channels);
        let words = format!("play p --scene tour --layout {layout} --device {sink}");
        let heard = record_whole(&desk, &server, &words, &sink, channels).sound(48_000);
        for (channel, name) in Signal::split(48_000, channels.into(), &heard)
            .iter()
            .zip(SINK_ORDER)
        {
            let turn = speakers.iter().position(|(speaker, _)| *speaker == name);
            assert_only_turn(channel, turn, &format!("{name} of {layout}"));
        }
    }
}

#[test]
fn an_unknown_device_is_refused_with_the_names_of_the_others() {
    let (desk, server) = (Desk::new(), Server::running(48_000));
    let said = run(&desk, &server, "play p --sound beep --device attic", 1);
    said.mentions(&["attic", SINK]);
}

#[test]
fn play_with_no_device_fails_and_points_to_render() {
    let (desk, server) = (Desk::new(), Server::stopped());
    let said = run(&desk, &server, "play p --sound beep --trace t", 1);
    said.mentions(&["no sound device: ", "clangor render"]);
    assert!(desk.outputs().is_empty());
}

#[test]
fn demo_plays_if_it_can() {
    let (desk, server) = (Desk::new(), Server::running(48_000));
    let recorder = server.record(SINK, 48_000, 2);
    run(&desk, &server, "demo --seconds 1", 0).mentions(&["Playing"]);
    assert!(sides(&recorder, 48_000)[0].peak() > 0.01);
    assert!(desk.outputs().is_empty());
}

#[test]
fn demo_with_no_device_writes_a_file_and_says_where() {
    let (desk, server) = (Desk::new(), Server::stopped());
    let said = run(&desk, &server, "demo --seconds 2", 0);
    said.mentions(&["no sound device", "`clangor-demo.wav`"]);
    assert_eq!(desk.audio("clangor-demo.wav")[0].len(), 96_000);
}

#[test]
fn with_watch_a_save_changes_a_loop_and_plays_again_what_has_ended() {
    let server = Server::running(48_000);
    for (parent, is_over) in [("hum", false), ("beep", true)] {
        let text = |more: &str| format!("Sound() {{ Name(it); Inherit({parent}); {more} }}");
        let desk = Desk::with(&text("Pan(-1);"));
        let recorder = server.record(SINK, 48_000, 2);
        let is_heard = |side: usize| {
            recorder
                .samples()
                .iter()
                .skip(side)
                .step_by(2)
                .any(|sample| sample.abs() > 0.01)
        };
        let mut command = desk.prepare(server.command(PROGRAM), "play p --sound it --watch");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let mut read_to =
            |words: &str| assert!(lines.any(|line| line.unwrap().contains(words)), "{words}");

        read_to(if is_over {
            "Save a file to hear it again"
        } else {
            "watching"
        });
        wait_until("the left side", || is_heard(0));
        desk.write("p/more.snd", text("Pan(1); Gian(1);"));
        read_to("did you mean `Gain`");
        read_to("Reloaded `p/more.snd`, with 1 error");
        assert!(!is_heard(1));
        desk.write("p/more.snd", text("Pan(1);"));
        read_to("Reloaded `p/more.snd`.");
        wait_until("the right side", || is_heard(1));
        child.kill().unwrap();
        child.wait().unwrap();
    }
}
