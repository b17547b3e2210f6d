//! The language, from bytes to definitions and diagnostics.

mod any_input;
mod checking;
mod controls;
mod doubts;
mod levels;
mod lists;
mod manual;
mod mixing;
mod names;
mod parts;
mod scenes;
mod streams;
mod syntax;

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
    let mut diagnostics = Vec::new();
    let read = |(index, bytes): (usize, &&[u8])| {
        Config::read(format!("{index}.snd"), bytes, platform, &mut diagnostics)
    };
    let configs: Vec<_> = files.iter().enumerate().map(read).collect();
    let definitions = resolve(&configs, "modern", &mut diagnostics);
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

    #[track_caller]
    fn clean(self) -> Self {
        self.reports(&[])
    }
}
