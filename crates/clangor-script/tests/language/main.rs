//! The language, from bytes to definitions and diagnostics.

mod any_input;
mod battlefront;
mod checking;
mod controls;
mod doubts;
mod game;
mod instruments;
mod levels;
mod lists;
mod manual;
mod mixing;
mod names;
mod order;
mod parts;
mod profiles;
mod reports;
mod scenes;
mod sequences;
mod streams;
mod syntax;
mod watchers;

use clangor_script::{Config, Definitions, Diagnostic, Platform, Sound, resolve};

struct Loaded {
    definitions: Definitions,
    diagnostics: Vec<Diagnostic>,
}

fn load(text: impl AsRef<[u8]>) -> Loaded {
    load_for(Platform::Pc, &[text.as_ref()])
}

/// Loads the files as `0.snd`, `1.snd` and so on.
fn load_for(platform: Platform, files: &[&[u8]]) -> Loaded {
    load_with(platform, "modern", files, &[])
}

/// Loads one file under the `battlefront` profile.
fn load_as_game(text: impl AsRef<[u8]>) -> Loaded {
    load_with(Platform::Pc, "battlefront", &[text.as_ref()], &[])
}

/// The same for several files. Each sequence lists the indices of the files that it orders.
fn load_in_order(files: &[&str], sequences: &[&[usize]]) -> Loaded {
    let files: Vec<_> = files.iter().map(|text| text.as_bytes()).collect();
    load_with(Platform::Pc, "battlefront", &files, sequences)
}

fn load_with(platform: Platform, profile: &str, files: &[&[u8]], sequences: &[&[usize]]) -> Loaded {
    let mut diagnostics = Vec::new();
    let read = |(index, bytes): (usize, &&[u8])| {
        Config::read(format!("{index}.snd"), bytes, platform, &mut diagnostics)
    };
    let mut configs: Vec<_> = files.iter().enumerate().map(read).collect();
    for (sequence, indices) in (0..).zip(sequences) {
        for (position, &index) in (0..).zip(*indices) {
            configs[index].place_in(sequence, position);
        }
    }
    let definitions = resolve(&configs, profile, &mut diagnostics);
    Diagnostic::sort(&mut diagnostics);
    Loaded {
        definitions,
        diagnostics,
    }
}

/// Loads a sound named `a` that has these properties.
fn load_sound(properties: &str) -> Loaded {
    load(format!("Sound() {{ Name(\"a\");\n{properties}\n}}"))
}

/// Each diagnostic as `severity: message`, with any suggestion after an arrow.
fn summaries(diagnostics: &[Diagnostic]) -> Vec<String> {
    let summary = |diagnostic: &Diagnostic| {
        let guess = diagnostic.suggestion().map(|word| format!(" -> {word}"));
        format!(
            "{}: {}{}",
            diagnostic.severity(),
            diagnostic.message(),
            guess.unwrap_or_default()
        )
    };
    diagnostics.iter().map(summary).collect()
}

impl Loaded {
    fn sound(&self, name: &str) -> &Sound {
        let mut sounds = self.definitions.sounds.iter();
        sounds
            .find(|sound| sound.name.text() == name)
            .expect("the sound loaded")
    }

    #[track_caller]
    fn reports(self, expected: &[&str]) -> Self {
        assert_eq!(summaries(&self.diagnostics), expected);
        self
    }

    /// Checks that the diagnostic at `index` shows each of these pieces of text.
    #[track_caller]
    fn shows(self, index: usize, pieces: &[&str]) -> Self {
        let shown = self.diagnostics[index].to_string();
        for piece in pieces {
            assert!(shown.contains(piece), "no `{piece}` in\n{shown}");
        }
        self
    }

    #[track_caller]
    fn clean(self) -> Self {
        self.reports(&[])
    }
}
