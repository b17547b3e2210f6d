//! The commands and their options. The doc comments here are the text of `--help`.

use std::path::{Path, PathBuf};

use clangor::tools::Changes;
use clangor::{Hrtf, Interpolation, Layout, Platform, Settings, Simd};
use clangor_formats::SampleFormat;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, value_parser};

use crate::failure::Failure;
use crate::inputs::Inputs;
use crate::project::Project;

/// As long as the language lets a scene be.
const LONGEST_SECONDS: f64 = 86_400.0;

const PLATFORMS: &[(&str, Platform)] = &[
    ("pc", Platform::Pc),
    ("ps2", Platform::Ps2),
    ("xbox", Platform::Xbox),
];
const FORMATS: &[(&str, SampleFormat)] = &[
    ("f32", SampleFormat::F32),
    ("s24", SampleFormat::S24),
    ("s16", SampleFormat::S16),
];
const LAYOUTS: &[(&str, Layout)] = &[
    ("mono", Layout::Mono),
    ("stereo", Layout::Stereo),
    ("quad", Layout::Quad),
    ("5.0", Layout::Surround50),
    ("5.1", Layout::Surround51),
    ("7.1", Layout::Surround71),
    ("binaural", Layout::Binaural),
];
const INTERPOLATIONS: &[(&str, Interpolation)] = &[
    ("sinc", Interpolation::Sinc),
    ("cubic", Interpolation::Cubic),
    ("linear", Interpolation::Linear),
    ("gaussian", Interpolation::Gaussian),
];
const INSTRUCTION_SETS: &[(&str, Simd)] = &[
    ("auto", Simd::Auto),
    ("scalar", Simd::Portable),
    ("avx2", Simd::Avx2),
    ("avx512", Simd::Avx512),
];

/// Checks, lists, renders and plays game sounds that are written as text
#[derive(Parser)]
#[command(name = "clangor", version)]
#[command(after_help = "Start with `clangor demo`, and then `clangor init my-sounds`.")]
pub enum Command {
    /// Plays the built-in project, or with no sound device writes it to a file
    Demo(Demo),
    /// Writes the built-in project out, as a starting point
    Init {
        /// The folder to write to, which is made if need be
        dir: PathBuf,
    },
    /// Reports every problem in a project
    Check(Survey),
    /// Lists a project's definitions, with inheritance applied
    List(Survey),
    /// Renders a sound or a scene to a WAV file
    Render(Render),
    /// Plays a sound or a scene through the speakers
    Play(Play),
    /// Packs a project into one bank file, for shipping
    Build(crate::commands::build::Build),
    /// Serves a page on which to hear, inspect and mix a project, or a running game
    Studio(crate::commands::studio::Studio),
    /// Renders a game's capture to a WAV file: as it was, or through edited sounds or another profile
    Replay(Replay),
    /// Runs scenes or captures, and reports the watchers that never fired, the sounds that never played and the values that nothing read
    Audit(Audit),
    /// Plays a MIDI file through SoundFonts, or renders it to a WAV file
    Midi(Midi),
    /// Decodes an audio file to WAV, at its own rate and with its own channels and loop
    Convert(Convert),
    /// Writes each sound in an archive, a munged file or a SoundFont, or each track of a Bink file, as a WAV file
    Extract(Extract),
    /// Lines two recordings up, and reports how they differ in time, level, balance, pitch and spectrum
    Diff(crate::commands::diff::Diff),
}

#[derive(Args)]
pub struct Demo {
    /// Writes this WAV file, and plays nothing
    #[arg(short, long, value_name = "FILE", conflicts_with = "device")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub speakers: Speakers,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
pub struct Survey {
    #[command(flatten)]
    pub source: Source,
    /// Prints one JSON array
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub subject: Subject,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub subject: Subject,
    /// Goes on until it is interrupted, and reloads each file that is saved
    #[arg(long, conflicts_with = "trace")]
    pub watch: bool,
    #[command(flatten)]
    pub speakers: Speakers,
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
#[command(mut_arg("rate", |it| it.hide(true)))]
#[command(mut_arg("seconds", |it| it.help("Stops after this long")))]
#[command(mut_arg("profile", |it| it.help("A profile in place of the game's")))]
#[command(mut_arg("seed", |it| it.help("A seed in place of the game's")))]
#[command(mut_arg("layout", |it| it.help("Speakers in place of the game's")))]
pub struct Replay {
    /// A file that a game has written with `Settings::capture`
    pub capture: PathBuf,
    /// A project to use in place of the sounds that the game had
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
#[command(mut_arg("paths", |it| it.help("A project's folders and files, captures, or both")))]
pub struct Audit {
    #[command(flatten)]
    pub source: Source,
    /// A scene to run; may be repeated [default: all of them, unless there is a capture]
    #[arg(long, value_name = "NAME")]
    pub scene: Vec<String>,
    /// Fails if a smaller share of the watchers has fired and of the sounds has been heard
    #[arg(long, value_name = "PERCENT", value_parser = up_to(100.0), allow_negative_numbers = true)]
    pub min_coverage: Option<f64>,
    /// Prints one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
pub struct Midi {
    /// A Standard MIDI File
    pub song: PathBuf,
    /// An .sf2 or .sbk; may be repeated, and a later one's presets replace an earlier one's
    #[arg(long, value_name = "FILE", required_unless_present = "user_bank")]
    pub bank: Vec<PathBuf>,
    /// An .sf2 or .sbk to load as bank 1, where songs for the AWE32 look for their own
    #[arg(long, value_name = "FILE")]
    pub user_bank: Option<PathBuf>,
    /// Writes this WAV file, or - for standard output, and plays nothing
    #[arg(short, long, value_name = "FILE", conflicts_with = "device")]
    pub output: Option<PathBuf>,
    /// Scales the level
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub gain: f64,
    /// Scales what is sent to the reverb
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub reverb: f64,
    /// Scales what is sent to the chorus
    #[arg(long, value_name = "GAIN", default_value = "1", value_parser = up_to(10.0), allow_negative_numbers = true)]
    pub chorus: f64,
    #[command(flatten)]
    pub encoding: Encoding,
    #[command(flatten)]
    pub speakers: Speakers,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub mixing: Mixing,
}

#[derive(Args)]
pub struct Convert {
    /// A WAV, Ogg Vorbis, Opus, FLAC, MP3, Bink or VAG file
    pub file: PathBuf,
    /// The WAV file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Which of a Bink file's tracks, counted from 0 [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub track: Option<usize>,
    #[command(flatten)]
    pub decoding: Decoding,
}

#[derive(Args)]
pub struct Extract {
    /// A munged .lvl, .bnk or .str, either half of an archive such as pcm.dat and pcm.wad, an .sf2 or .sbk, a PS2 .hd or .bd, or a Bink file
    pub file: PathBuf,
    /// The folder to write to, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub names: NameLists,
    #[command(flatten)]
    pub decoding: Decoding,
}

#[derive(Args)]
pub struct Decoding {
    /// How samples are stored [default: s16 if that loses nothing, or else f32]
    #[arg(long, value_parser = one_of(FORMATS))]
    pub format: Option<SampleFormat>,
}

#[derive(Args)]
pub struct Source {
    /// Folders, configs, built banks, .req files and munged files (or 'file.lvl;level'), which load in this order
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub names: NameLists,
}

#[derive(Args, Clone, Default)]
pub struct NameLists {
    /// Names for hashes and checksums: a list, other text, or a folder of sources; may be repeated
    #[arg(id = "names", long = "names", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args, Clone)]
pub struct Rules {
    /// The profile: a built-in one, or one that the project defines [default: modern, or battlefront for a .req or a munged file]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Which #ifplatform blocks apply [default: pc]
    #[arg(long, value_parser = one_of(PLATFORMS))]
    pub platform: Option<Platform>,
    /// Whose dialogue is loaded: a Language, or that of lists such as .stm_French [default: the first]
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Subject {
    /// A sound of any kind, to be played at the listener; a prefix such as layered: chooses the kind
    #[arg(long, value_name = "NAME")]
    pub sound: Option<String>,
    /// A scene
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
}

#[derive(Args)]
pub struct Encoding {
    /// Draws the waveform, a spectrogram and a timeline of the voices
    #[arg(long, value_name = "FILE.png", requires = "output")]
    pub plot: Option<PathBuf>,
    /// How the file stores samples
    #[arg(long, default_value = "f32", value_parser = one_of(FORMATS))]
    pub format: SampleFormat,
}

#[derive(Args)]
pub struct Speakers {
    /// The sound device, in place of the system's default
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
}

#[derive(Args)]
pub struct Mixing {
    /// The length, in place of the sound's or the scene's own
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Fixes the random choices [default: 0 in a file; new each time through the speakers]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The mix rate [default: 48000]
    #[arg(long, value_name = "HZ")]
    #[arg(value_parser = value_parser!(u32).range(8_000..=384_000))]
    rate: Option<u32>,
    /// The speakers to mix for [default: stereo]
    #[arg(long, value_parser = one_of(LAYOUTS))]
    layout: Option<Layout>,
    /// A SOFA file, for `--layout binaural` [default: MIT's KEMAR, by Bill Gardner and Keith Martin]
    #[arg(long, value_name = "FILE")]
    pub hrtf: Option<PathBuf>,
    /// How samples are resampled [default: the profile's]
    #[arg(long, value_name = "KIND", value_parser = one_of(INTERPOLATIONS))]
    interpolation: Option<Interpolation>,
    /// The instruction set; all give the same bytes
    #[arg(long, value_name = "SET", default_value = "auto")]
    #[arg(value_parser = one_of(INSTRUCTION_SETS).try_map(available))]
    simd: Simd,
    /// Writes what happened to each sound as JSON Lines; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

impl Mixing {
    pub fn settings(&self, profile: &str) -> Result<Settings, Failure> {
        let mut settings = Settings::default()
            .profile(profile)
            .rate(self.rate())
            .layout(self.layout())
            .simd(self.simd);
        if let Some(seed) = self.seed {
            settings = settings.seed(seed);
        }
        if let Some(interpolation) = self.interpolation {
            settings = settings.interpolation(interpolation);
        }
        if let Some(hrtf) = self.load_hrtf()? {
            settings = settings.hrtf(hrtf);
        }
        Ok(settings)
    }

    pub fn rate(&self) -> u32 {
        self.rate.unwrap_or(48_000)
    }

    pub fn layout(&self) -> Layout {
        self.layout.unwrap_or(Layout::Stereo)
    }

    /// What these options change in a replay, which has `project` in place of the game's banks.
    pub fn changes(&self, project: Option<&Project>, rules: &Rules) -> Result<Changes, Failure> {
        if self.rate.is_some() {
            let message = "`--rate` does not apply to a capture, whose times are counted in frames";
            return Err(Failure::wrong_call(message));
        }
        let hrtf = self.load_hrtf()?;
        Ok(Changes {
            bank: project.map(|project| project.bank.clone()),
            profile: rules.profile.clone(),
            layout: self.layout.map(|layout| (layout, hrtf)),
            interpolation: self.interpolation,
            seed: self.seed,
            simd: self.simd,
            seconds: self.seconds,
        })
    }

    fn load_hrtf(&self) -> Result<Option<Hrtf>, Failure> {
        let Some(path) = &self.hrtf else {
            return Ok(None);
        };
        if self.layout() != Layout::Binaural {
            return Err(Failure::wrong_call("`--hrtf` needs `--layout binaural`"));
        }
        self.spare_hrtf(self.trace.as_deref())?;
        Ok(Some(Hrtf::load(path)?))
    }

    /// Fails if an output would replace the SOFA file.
    pub fn spare_hrtf(&self, output: Option<&Path>) -> Result<(), Failure> {
        let inputs = Inputs::default();
        self.hrtf.iter().for_each(|path| inputs.add(path));
        inputs.spare(&output.map(Path::to_owned))
    }
}

fn one_of<T>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).try_map(|given| {
        let choice = choices.iter().find(|(word, _)| *word == given);
        choice.map(|(_, value)| *value).ok_or("no such choice")
    })
}

fn available(simd: Simd) -> Result<Simd, &'static str> {
    let usable = simd.is_available().then_some(simd);
    usable.ok_or("this processor does not have it")
}

fn up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text
            .trim_end_matches('%')
            .parse()
            .ok()
            .filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("give a number from 0 to {most}"))
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    let in_range = |seconds: &f64| *seconds > 0.0 && *seconds <= LONGEST_SECONDS;
    let seconds = text.parse().ok().filter(in_range);
    seconds.ok_or_else(|| format!("give a number above 0, and at most {LONGEST_SECONDS}"))
}
