//! Songs, as each player renders them. Those that several tests hear are rendered once.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use clangor_testkit::{Signal, Spectrum, decibels};

use crate::desk::Desk;

pub static SPEC: LazyLock<Take> = LazyLock::new(|| Piece::outside("sf_spec_test").dry());
pub static SPEC_BY_FLUIDSYNTH: LazyLock<Take> =
    LazyLock::new(|| Piece::outside("sf_spec_test").by_fluidsynth());

/// A file of the outside data's `sf2` folder.
pub fn outside_file(name: &str) -> Vec<u8> {
    let folder = env::var_os("CLANGOR_TEST_DATA").expect("CLANGOR_TEST_DATA is set");
    fs::read(Path::new(&folder).join("sf2").join(name)).unwrap()
}

/// A song and its bank.
pub struct Piece(Desk);

impl Piece {
    pub fn new(song: &[u8], bank: &[u8]) -> Self {
        let desk = Desk::new();
        desk.write("song.mid", song);
        desk.write("bank.sf2", bank);
        Self(desk)
    }

    pub fn outside(stem: &str) -> Self {
        let [song, bank] = ["mid", "sf2"].map(|kind| outside_file(&format!("{stem}.{kind}")));
        Self::new(&song, &bank)
    }

    pub fn with(&self, options: &str) -> Take {
        let words = format!("midi song.mid --bank bank.sf2 -o out.wav {options}");
        self.0.run(&words, 0);
        Take(self.0.audio("out.wav"))
    }

    pub fn dry(&self) -> Take {
        self.with("--reverb 0 --chorus 0")
    }

    /// Also dry. An empty file of commands keeps the user's own settings out.
    pub fn by_fluidsynth(&self) -> Take {
        self.0.write("settings", "");
        let words =
            "-niq -f settings -R 0 -C 0 -g 0.5 -r 48000 -O float -F out.wav bank.sf2 song.mid";
        self.0.tool("fluidsynth", words);
        Take(self.0.audio("out.wav"))
    }
}

/// The left and right of a rendering.
pub struct Take([Signal; 2]);

impl Take {
    pub fn sides(&self, seconds: Range<f64>) -> [Signal; 2] {
        self.0.each_ref().map(|side| side.during(seconds.clone()))
    }

    pub fn left(&self, seconds: Range<f64>) -> Signal {
        self.0[0].during(seconds)
    }

    pub fn spectrum(&self, seconds: Range<f64>) -> Spectrum {
        Spectrum::of(&self.sides(seconds))
    }

    /// The power of both sides, in decibels.
    pub fn level(&self, seconds: Range<f64>) -> f64 {
        let [left, right] = self.sides(seconds);
        decibels(left.rms().hypot(right.rms()))
    }
}
