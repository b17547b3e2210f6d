//! Follows `docs/c.md`.

use clangor_testkit::pulse::SINK;
use clangor_testkit::{Signal, pcm_wav};

use crate::site::*;

/// Its blocks of code, in order.
fn blocks() -> [&'static str; 5] {
    let fenced = include_str!("../../../../docs/c.md")
        .split("```")
        .skip(1)
        .step_by(2);
    let blocks = Vec::from_iter(fenced.map(|block| block.split_once('\n').unwrap().1));
    blocks.try_into().expect("each block needs a test")
}

#[test]
fn the_first_sound_is_heard_however_it_is_built() {
    let [sounds, game, cmake, shell, _] = blocks();
    let mut site = Site::new();
    site.write("assets/audio/sounds.snd", sounds);
    site.write(
        "assets/audio/click.wav",
        pcm_wav(&[&Signal::tone(RATE, 1000.0, 0.5, 0.3)]),
    );
    site.write("game.c", game);
    site.write("CMakeLists.txt", cmake);
    site.run(shell);
    site.run(r#"cmake -B build -DCMAKE_PREFIX_PATH="$PREFIX" && cmake --build build"#);
    site.run(&format!(r#"c++ -x c++ {STRICT} game.c -o game_cpp $(pkg-config --cflags --libs clangor) -Wl,-rpath,"$PREFIX/lib""#));
    site.server.start(RATE);
    for program in ["game", "game_shared", "build/game", "game_cpp"] {
        let recorder = site.server.record(SINK, RATE, 2);
        site.run(&format!("./{program}"));
        // The peak, since a busy machine may leave gaps with the default buffer.
        assert_near(
            Signal::split(RATE, 2, &recorder.sound(4800))[0].peak(),
            0.5,
            0.002,
        );
    }
}

#[test]
fn the_fade_prints_what_the_guide_says() {
    let site = Site::new();
    site.write("fade.c", blocks()[4]);
    site.compile("fade.c", "");
    assert_eq!(site.run("./program"), "0.5\n0.25\n");
}
