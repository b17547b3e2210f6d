//! The engine against a real PulseAudio server on a private socket.

use clangor::DeviceEvent;
use clangor_testkit::pulse::{SINK, Server};
use clangor_testkit::wait_until;

use crate::rig::*;

fn open(server: &Server, text: &str) -> Engine {
    Engine::open(
        bank(text),
        Settings::default().server(server.address()).buffer(0.3),
    )
    .unwrap()
}

fn device_events(audio: &mut Engine) -> Vec<DeviceEvent> {
    audio.update();
    let events = std::iter::from_fn(|| audio.next_event());
    events
        .filter_map(|event| {
            if let Event::Device(event) = event {
                Some(event)
            } else {
                None
            }
        })
        .collect()
}

#[test]
fn what_arrives_at_the_sink_is_what_an_offline_render_gives() {
    let text = sound("it", "flat", "Gain(0.5);") + &sound("tone", "tone", "Pitch(0.93);");
    let play = |audio: &mut Engine| {
        audio.play("it");
        audio.play_at([3.0, 0.0, -4.0], "tone");
        audio.update();
    };
    let server = Server::running(RATE);
    let recorder = server.record(SINK, RATE, 2);
    let mut audio = open(&server, &text);
    play(&mut audio);
    let mut rig = Rig::new(&text);
    play(&mut rig.audio);
    assert!(recorder.sound(48_000)[..] == rig.run(1.1).output[2 * DELAY..][..96_000]);
    assert!(audio.device().is_some() && device_events(&mut audio).is_empty());
}

#[test]
fn handles_and_playheads_survive_a_server_that_restarts_at_another_rate() {
    let mut server = Server::running(RATE);
    let recorder = server.record(SINK, RATE, 2);
    let mut audio = open(&server, &sound("it", "tone", "Looping(1);"));
    let start = audio.time() + 1.0;
    let it = audio.at(start).play("it");
    audio.update();
    recorder.sound(4800);

    server.stop();
    wait_until("the loss", || audio.device().is_none());
    server.start(44_100);
    let heard = Mix::new(44_100, &server.record(SINK, 44_100, 2).sound(44_100))
        .left
        .during(0.3..1.0);
    assert_near!(heard.frequency(), 1000.0, 0.05);
    assert_near!(heard.level_of(1000.0), LEVEL, 0.002);
    assert!(matches!(
        device_events(&mut audio)[..],
        [DeviceEvent::Lost { .. }, DeviceEvent::Opened { .. }]
    ));

    let pause = audio.time() + 1.0;
    audio.at(pause).pause(it);
    audio.update();
    wait_until("the pause", || audio.status(it) == Status::Paused);
    let drift = (audio.playhead(it).unwrap() - (pause - start) + 0.5).rem_euclid(1.0) - 0.5;
    assert_near!(drift, 0.0, 1e-6);
}

#[test]
fn with_no_device_time_passes_one_shots_end_and_a_later_device_is_adopted() {
    let mut server = Server::stopped();
    let mut audio = open(
        &server,
        &(sound("shot", "a", "Pitch(4);") + &sound("hum", "b", "Looping(1);")),
    );
    let (shot, hum) = (audio.play("shot"), audio.play("hum"));
    assert!(audio.device().is_none());
    assert!(matches!(
        device_events(&mut audio)[..],
        [DeviceEvent::Lost { .. }]
    ));
    wait_until("the one-shot to end", || !audio.is_playing(shot));

    server.start(RATE);
    let heard = Mix::new(RATE, &server.record(SINK, RATE, 2).sound(24_000))
        .left
        .during(0.1..0.5);
    assert_near!(heard.level_of(700.0), LEVEL, 1e-3);
    assert!(audio.is_playing(hum));
    assert!(matches!(
        device_events(&mut audio)[..],
        [DeviceEvent::Opened { .. }]
    ));
}
