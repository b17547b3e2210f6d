//! The options that several commands share. The doc comments here are the text of `--help`.

use std::path::{Path, PathBuf};

use clangor::tools::Changes;
use clangor::{Hrtf, Interpolation, Layout, Platform, Settings, Simd};
use clangor_formats::SampleFormat;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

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

#[derive(Args)]
pub struct Survey {
    #[command(flatten)]
    pub source: Source,
    /// Prints one JSON array
    #[arg(long)]
    pub json: bool,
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

impl Rules {
    /// For a project that the program writes itself, which has no platforms or languages.
    pub fn of_profile(profile: Option<String>) -> Self {
        Self {
            profile,
            platform: None,
            language: None,
        }
    }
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

pub fn up_to(most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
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
