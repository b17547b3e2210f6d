//! A tiny game that opens the studio: bees circle the listener, and now and then a bell ducks them.
//!
//! ```sh
//! cargo run -p clangor --features studio --example swarm -- [BEES] [PORT]
//! ```
//!
//! It prints the address of its page, which `clangor studio --attach PORT` also finds.

use std::error::Error;
use std::f32::consts::TAU;
use std::time::{Duration, Instant};
use std::{env, thread};

use clangor::{Axes, Bank, Engine, Sample, Settings};

const PROJECT: &str = r#"
Bus() { Name("meadow"); }
Bus() { Name("signals"); AttenuateBus("meadow"); Attenuation(0.6); AttenuationLeadOut(1); }

ParameterGraph() { Name("wingbeat"); ControlPoint(0, 0.8); ControlPoint(1, 1.3); }
Sound()
{
    Name("bee");
    Bus("meadow");
    Gain(0.1);
    Looping(1);
    RandomPlayPos(1);
    MinDistance(2);
    MaxDistance(30);
    RollOff(3);
    ParameterGraph("effort", "wingbeat", "Pitch");
    SampleList() { Sample("buzz"); }
}
Sound() { Name("bell"); Bus("signals"); MinDistance(10); MaxDistance(200); SampleList() { Sample("ding"); } }

Space() { Name("barn"); Box(8, 0, -16, 20, 6, -8); }
"#;

const RATE: u32 = 24_000;
const FRAME: Duration = Duration::from_millis(16);
/// Seconds between rings of the bell.
const PEAL: f32 = 5.0;

/// One second of sound.
fn sample(at: impl Fn(f32) -> f32) -> Sample {
    let times = (0..RATE).map(|frame| frame as f32 / RATE as f32);
    Sample::from_f32(&times.map(at).collect::<Vec<_>>(), RATE, 1)
}

/// Where a bee is, on a map with Z up, and how hard it is working.
fn flight(bee: usize, seconds: f32) -> ([f32; 3], f32) {
    let radius = 3.0 * (bee as f32 + 1.0).sqrt();
    let angle = 2.4 * bee as f32 + 2.0 * seconds / radius;
    let effort = 0.5 + 0.5 * (seconds + bee as f32).sin();
    ([radius * angle.cos(), radius * angle.sin(), 1.0], effort)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let count = arguments.next().map_or(Ok(40), |text| text.parse());
    let port = arguments.next().map_or(Ok(7440), |text| text.parse());
    let (Ok(count), Ok(port)) = (count, port) else {
        return Err("the arguments are a number of bees and a port".into());
    };

    let wave = |hertz: f32, time: f32| (TAU * hertz * time).sin();
    let buzz = |time| 0.5 * wave(220.0, time) + 0.3 * wave(440.0, time) + 0.2 * wave(660.0, time);
    let ding = |time| (0.4 * wave(880.0, time) + 0.2 * wave(2110.0, time)) * (1.0 - time).powi(4);
    let bank = Bank::loader()
        .file("swarm.snd", PROJECT)
        .sample("buzz", sample(buzz))
        .sample("ding", sample(ding))
        .load()?;
    let mut audio = Engine::open(bank, Settings::default().axes(Axes::Z_UP_RIGHT_HANDED))?;
    (audio.diagnostics().iter()).for_each(|problem| eprintln!("{problem}"));

    println!("http://{}/", audio.open_studio(port)?);

    let bees: Vec<_> = (0..count)
        .map(|bee| audio.emitter(flight(bee, 0.0).0))
        .collect();
    for &bee in &bees {
        audio.play_on(bee, "bee");
    }
    let (began, mut next_peal) = (Instant::now(), 1.0);
    for frame in 0.. {
        let seconds = began.elapsed().as_secs_f32();
        for (index, &bee) in bees.iter().enumerate() {
            let (position, effort) = flight(index, seconds);
            audio.move_to(bee, position);
            // The bees take turns, so that a large swarm sets few values in each frame.
            if index / 100 == frame % count.div_ceil(100) {
                audio.set(bee, "effort", effort);
            }
        }
        if seconds >= next_peal {
            audio.play_at([14.0, 12.0, 4.0], "bell");
            next_peal += PEAL;
        }
        audio.update();
        thread::sleep(FRAME);
    }
    Ok(())
}
