//! What a game with its own audio callback, or with no threads, needs.

use crate::rig::*;

#[test]
fn each_form_of_output_overwrites_or_adds_and_whole_numbers_clip() {
    fn heard<T: Copy>(gain: f32, before: T, call: fn(&mut Renderer, &mut [T])) -> T {
        let mut rig = Rig::new(&(sound("it", "flat", "") + &profile("Limiter(0);")));
        rig.audio.play(Play::new("it").gain(gain));
        rig.audio.update();
        let mut out = [before; 1001];
        assert_no_alloc::assert_no_alloc(|| call(&mut rig.renderer, &mut out));
        out[1000]
    }
    assert_eq!(heard(1.0, 0.5, Renderer::render), 0.25);
    assert_eq!(heard(1.0, 0.5, Renderer::add_to), 0.75);
    assert_eq!(heard(1.0, 77, Renderer::render_i16), 8192);
    assert_eq!(heard(0.0001, 77, Renderer::render_i16), 1);
    assert_eq!(heard(5.0, 77, Renderer::render_i16), i16::MAX);
    assert_eq!(heard(1.0, -77, Renderer::add_to_i16), 8115);
    assert_eq!(heard(1.0, 30_000, Renderer::add_to_i16), i16::MAX);
    assert_eq!(heard(5.0, -30_000, Renderer::add_to_i16), 10_960);
}

#[test]
fn with_no_thread_a_stream_is_decoded_by_updates_and_never_by_the_renderer() {
    let noise = noise(RATE, 4 * RATE as usize, 1);
    let bank = Bank::loader()
        .file("it.snd", stream("it", "it", ""))
        .file("it.wav", float_wav(&[&noise]));
    let (audio, renderer) = Engine::with_renderer(
        bank.load().unwrap(),
        Settings::default().stream_thread(false),
    )
    .unwrap();
    let mut rig = Rig {
        audio,
        renderer,
        ..Rig::new("")
    };
    let it = rig.audio.play("it");
    rig.run(0.2);
    assert_eq!(
        (rig.audio.status(it), rig.mix().left.peak()),
        (Status::Waiting, 0.0)
    );

    rig.game(1.0, |_, _| {});
    for _ in 0..16 {
        rig.audio.pump_streams();
        rig.render(0.2);
    }
    let left = rig.mix().left;
    let heard = &left.samples[left.sounding().start..];
    assert!(heard[..noise.len()] == noise.samples[..]);
}

#[test]
fn a_game_can_ask_what_there_is_and_how_long_it_lasts() {
    let text = r#"Sound() { Name("step"); SampleList() { Sample("short"); Sample("a"); } }"#
        .to_owned()
        + &stream("line", "short", "")
        + &layered("both", r#"Layer("one", "step");"#);
    let short = float_wav(&[&Signal::tone(8000, 400.0, LEVEL, 0.25)]);
    let bank = loader(&text).file("short.wav", short).files_as("line");
    let mut audio = Rig::with(bank.load().unwrap(), Settings::default()).audio;
    let names = ["step", "line", "both", "short", "nothing"];
    assert_eq!(
        names.map(|name| audio.has_sound(name)),
        [true, true, true, true, false]
    );
    assert_eq!(
        names.map(|name| audio.duration(name)),
        [Some(1.0), Some(0.25), None, Some(0.25), None]
    );

    let old = audio.emitter([0.0; 3]);
    audio.remove_emitter(old);
    audio.update();
    let new = audio.emitter([0.0; 3]);
    assert_eq!(
        [old, new, audio.listener()].map(|it| audio.has_emitter(it)),
        [false, true, true]
    );
}
