//! Against a real PulseAudio server.

use std::io::Write;
use std::os::unix::net::UnixListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use assert_no_alloc::assert_no_alloc;
use clangor_testkit::pulse::{SINK, Server};
use clangor_testkit::{wait_for, wait_until};

use super::feeds::{self, Calls, Counter, RATE};
use crate::output::Shared;
use crate::{DeviceEvent, Output, Request, pulse};

const SECOND: usize = RATE as usize;

fn request(server: &Server) -> Request {
    Request {
        server: Some(server.address()),
        ..feeds::request()
    }
}

fn start(request: Request) -> (Output, Counter) {
    let counter = Counter::default();
    (Output::start(counter.clone(), request).unwrap(), counter)
}

fn start_on(server: &Server, device: &str) -> (Output, Counter) {
    start(Request {
        device: Some(device.to_owned()),
        ..request(server)
    })
}

#[track_caller]
fn expect_loss(output: &mut Output, cause: &str) {
    match wait_for("a loss", || output.next_event()) {
        DeviceEvent::Lost { reason } => assert!(reason.contains(cause), "{reason}"),
        event => panic!("expected a loss, but: {event}"),
    }
}

#[track_caller]
fn expect_opening(output: &mut Output, name: &str) {
    let event = wait_for("an opening", || output.next_event());
    assert_eq!(
        event,
        DeviceEvent::Opened {
            name: name.to_owned()
        }
    );
    assert_eq!(output.device().as_deref(), Some(name));
    assert_eq!(output.absence(), None);
}

fn let_seconds_pass(counter: &Counter, seconds: u64) {
    let target = counter.frames() + seconds * u64::from(RATE);
    wait_until("the feed is pulled", || counter.frames() >= target);
}

#[test]
fn every_frame_arrives_unchanged_and_an_ordinary_start_has_no_event() {
    let server = Server::running(RATE);
    let recorder = server.record(SINK, RATE, 2);
    let (mut output, _) = start(request(&server));
    assert_eq!(output.device().as_deref(), Some(SINK));

    assert_eq!(Counter::first_frame_of(&recorder.sound(3 * SECOND)), 0);
    assert_eq!(output.next_event(), None);
    assert_eq!(output.underruns(), 0);
}

#[test]
fn latency_follows_the_buffer() {
    let server = Server::running(RATE);
    for millis in [200, 1000] {
        let buffer = Duration::from_millis(millis);
        let (output, counter) = start(Request {
            buffer,
            ..request(&server)
        });
        // By then the figure is the server's measurement, and no longer the first estimate.
        let_seconds_pass(&counter, 2);
        let near = buffer / 2..buffer * 3 / 2;
        wait_until("the latency is near the buffer", || {
            near.contains(&output.latency())
        });
    }
}

#[test]
fn surround_channels_reach_their_own_speakers() {
    let server = Server::running(RATE);
    for channels in [1, 4, 5, 6, 8] {
        let sink = format!("layout{channels}");
        server.add_sink(&sink, RATE, channels);
        let recorder = server.record(&sink, RATE, channels);
        let frame: Vec<_> = (1..=channels)
            .map(|number| f32::from(number) / 16.0)
            .collect();
        let levels = frame.clone();
        let feed = Calls(move |out: &mut [f32]| {
            out.chunks_mut(levels.len())
                .for_each(|frame| frame.copy_from_slice(&levels));
        });
        let request = Request {
            channels,
            device: Some(sink),
            ..request(&server)
        };
        let _output = Output::start(feed, request).unwrap();
        assert_eq!(recorder.sound(100), frame.repeat(100));
    }
}

#[test]
fn sound_carries_on_in_tune_when_the_server_returns_at_another_rate() {
    let mut server = Server::running(RATE);
    let (mut output, counter) = start(request(&server));
    let_seconds_pass(&counter, 1);

    server.stop();
    expect_loss(&mut output, "closed the connection");
    assert_eq!((output.device(), output.latency()), (None, Duration::ZERO));
    let_seconds_pass(&counter, 1);
    let reached = counter.frames();

    server.start(32_000);
    expect_opening(&mut output, SINK);
    let sound = server.record(SINK, 32_000, 2).sound(40_000);
    // One second of the sink's frames must span one second of the feed's.
    let frame_at =
        |index: usize| sound[2 * index] / sound[2 * index + 1] * Counter::RIGHT / Counter::STEP;
    assert!(frame_at(4_000) > reached as f32);
    let span = frame_at(36_000) - frame_at(4_000);
    assert!((span - 48_000.0).abs() < 2.0, "{span}");
    assert_eq!(output.next_event(), None);
}

#[test]
fn with_no_server_time_passes_without_drift_and_a_later_one_is_adopted() {
    let mut server = Server::stopped();
    let before = Instant::now();
    let (mut output, counter) = start(request(&server));
    let after = Instant::now();
    assert_eq!(output.device(), None);
    assert!(
        output
            .absence()
            .unwrap()
            .contains(&server.address()["unix:".len()..])
    );
    expect_loss(&mut output, "no PulseAudio or PipeWire server");

    // A clock that lost a little at each tick would by now be behind for good.
    let_seconds_pass(&counter, 3);
    wait_until("the feed is level with real time", || {
        let played = counter.frames() as f64 / f64::from(RATE);
        assert!(played <= before.elapsed().as_secs_f64());
        played > after.elapsed().as_secs_f64() - 0.01
    });
    assert_eq!(output.next_event(), None);

    server.start(RATE);
    expect_opening(&mut output, SINK);
    let sound = server.record(SINK, RATE, 2).sound(SECOND);
    assert!(Counter::first_frame_of(&sound[SECOND..]) > 3 * u64::from(RATE));
}

#[test]
fn an_adopted_device_fades_in() {
    let server = Server::running(RATE);
    let recorder = server.record(SINK, RATE, 2);
    let (mut output, counter) = start_on(&server, "headset");
    expect_loss(&mut output, "no device named `headset`");
    let_seconds_pass(&counter, 1);

    // A sink that passes its sound to the one already being recorded.
    let settings = format!("sink_name=headset master={SINK}");
    server.control(&["load-module", "module-remap-sink", &settings]);
    expect_opening(&mut output, "headset");

    // Five milliseconds are 240 frames, of which the first is silent.
    let sound = recorder.sound(SECOND);
    let (fade, rest) = sound.split_at(2 * 239);
    for (frame, number) in fade.chunks(2).zip(1u8..) {
        let gain = frame[1] / Counter::RIGHT;
        assert!(
            (gain - f32::from(number) / 240.0).abs() < 1e-6,
            "{gain} at {number}"
        );
    }
    assert!(Counter::first_frame_of(rest) >= u64::from(RATE));
}

#[test]
fn a_frozen_server_is_one_loss_and_does_not_stop_time() {
    let server = Server::running(RATE);
    let (mut output, counter) = start(request(&server));
    server.freeze();
    expect_loss(&mut output, "does not answer");
    let_seconds_pass(&counter, 3);
    assert_eq!(output.next_event(), None);

    server.thaw();
    expect_opening(&mut output, SINK);
    let sound = server.record(SINK, RATE, 2).sound(2 * SECOND);
    Counter::first_frame_of(&sound[3 * SECOND..]);
}

#[test]
fn starting_and_dropping_both_end_on_a_frozen_server() {
    let server = Server::running(RATE);
    let playing = start(request(&server));
    server.freeze();
    let waiting = start(request(&server));
    assert!(waiting.0.absence().unwrap().contains("does not answer"));
    // Once the server's queue is full, a plain `connect` would never return.
    wait_until("the queue is full", || {
        pulse::Socket::connect(Some(&server.address())).is_err()
    });

    for (output, counter) in [playing, waiting, start(request(&server))] {
        let shared = output.watch_shared();
        drop(output);
        assert_eq!(Arc::strong_count(&counter.0), 1, "the feed is dropped");
        assert_eq!(shared.strong_count(), 0, "both threads have ended");
    }
}

#[test]
fn a_chosen_device_is_waited_for_and_never_swapped_for_another() {
    let server = Server::running(RATE);
    server.add_sink("headset", RATE, 2);
    let speakers = server.record(SINK, RATE, 2);
    let (mut output, counter) = start_on(&server, "headset");
    assert_eq!(output.device().as_deref(), Some("headset"));

    server.remove_sink("headset");
    expect_loss(&mut output, "`headset` was removed");
    let_seconds_pass(&counter, 1);
    server.add_sink("headset", 44_100, 2);
    expect_opening(&mut output, "headset");
    assert!(speakers.samples().iter().all(|sample| *sample == 0.0));
}

#[test]
fn the_default_device_is_followed_and_only_its_removal_is_a_loss() {
    let server = Server::running(RATE);
    let (mut output, _) = start(request(&server));
    server.add_sink("headset", RATE, 2);
    server.control(&["set-default-sink", "headset"]);
    wait_until("the sound moves", || {
        output.device().as_deref() == Some("headset")
    });
    assert_eq!(output.next_event(), None);

    server.remove_sink("headset");
    expect_loss(&mut output, "removed");
    expect_opening(&mut output, SINK);

    server.remove_sink(SINK);
    expect_loss(&mut output, "removed");
    let none = Some("the sound server has no device".to_owned());
    wait_until("the reason is brought up to date", || {
        output.absence() == none
    });
}

#[test]
fn time_passes_while_the_device_is_suspended() {
    let server = Server::running(RATE);
    let (mut output, counter) = start(request(&server));
    server.control(&["suspend-sink", SINK, "1"]);
    let_seconds_pass(&counter, 4);
    let reached = counter.frames();

    server.control(&["suspend-sink", SINK, "0"]);
    let sound = server.record(SINK, RATE, 2).sound(2 * SECOND);
    assert!(Counter::first_frame_of(&sound[3 * SECOND..]) > reached);
    assert_eq!(output.next_event(), None);
}

#[test]
fn a_feed_that_stalls_is_an_underrun_and_not_a_loss() {
    let server = Server::running(RATE);
    let stall = Arc::new(AtomicBool::new(false));
    let stalled = Arc::clone(&stall);
    let feed = Calls(move |out: &mut [f32]| {
        out.fill(0.25);
        if stalled.swap(false, Relaxed) {
            thread::sleep(Duration::from_secs(3));
        }
    });
    let recorder = server.record(SINK, RATE, 2);
    let mut output = Output::start(feed, request(&server)).unwrap();
    recorder.sound(1);
    stall.store(true, Relaxed);
    wait_until("an underrun is counted", || output.underruns() > 0);
    assert_eq!(output.next_event(), None);
}

#[test]
fn playing_allocates_nothing() {
    let server = Server::running(RATE);
    let counter = Counter::default();
    let shared = Shared::new(counter.clone(), request(&server));
    let socket = pulse::Socket::connect(Some(&server.address())).unwrap();
    let mut stream = pulse::Stream::open(socket, &shared).unwrap();
    assert_no_alloc(|| {
        while counter.frames() < 2 * u64::from(RATE) {
            stream.serve().unwrap();
        }
    });
}

#[test]
fn devices_are_listed_with_their_descriptions() {
    let server = Server::running(RATE);
    server.add_sink("headset", RATE, 2);
    let socket = pulse::Socket::connect(Some(&server.address())).unwrap();
    let devices = pulse::devices(socket).unwrap();
    let listed: Vec<_> = devices
        .iter()
        .map(|device| (device.name(), device.description()))
        .collect();
    assert_eq!(
        listed,
        [(SINK, "Test-speakers"), ("headset", "Test-headset")]
    );
}

#[test]
fn a_socket_that_speaks_something_else_is_no_device() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let listener = UnixListener::bind(&path).unwrap();
    let other = thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        client
            .write_all(b"Hello, this is not a sound server.\n")
            .unwrap();
        client
    });
    let server = Some(path.display().to_string());
    let (mut output, _) = start(Request {
        server,
        ..feeds::request()
    });
    expect_loss(&mut output, "cannot be understood");
    other.join().unwrap();
}

#[test]
fn an_output_can_be_shared_between_threads() {
    let server = Server::running(RATE);
    let (output, _) = start(request(&server));
    let output = Arc::new(output);
    let device = thread::spawn(move || output.device()).join().unwrap();
    assert_eq!(device.as_deref(), Some(SINK));
}
