//! The scene that was asked for, and the errors that touch it.

use std::collections::{BTreeSet, HashSet};

use clangor::{Bank, Diagnostic, Settings, Severity, tools};
use clangor_script::{Action, Definitions, Scene, Sound, hash};

use crate::arguments::{Mixing, Subject};
use crate::console;
use crate::failure::{Failure, Result};
use crate::project::{Project, find, identity};

/// What a game can trigger besides sounds: each kind's word, and its plural.
const UNPLAYED_KINDS: [(&str, &str); 4] = [
    ("parameterized", "parameterized sounds"),
    ("layered", "layered sounds"),
    ("stream", "streams"),
    ("music", "music"),
];

/// Everything that a performance needs, with no error in it.
pub struct Cast {
    pub bank: Bank,
    pub settings: Settings,
    pub scene: Scene,
    /// The sound, if one was asked for and not a scene.
    pub soloist: Option<Sound>,
}

impl Cast {
    /// Shows the errors that touch the subject and fails on them. Other problems are only counted.
    pub fn choose(project: &Project, subject: &Subject, mixing: &Mixing) -> Result<Self> {
        let definitions = &project.definitions;
        let (mut scene, soloist) =
            look_up(definitions, subject).inspect_err(|_| project.mention_problems(&[]))?;
        scene.duration = mixing.seconds.or(scene.duration);

        let mut errors = errors_in_sounds(definitions, &scene);
        errors.extend(errors_in_profile(project));
        if soloist.is_none() {
            errors.extend(definitions.errors_touching("scene", scene.name.text()));
        }
        let mut seen = HashSet::new();
        errors.retain(|error| seen.insert(identity(error)));
        Diagnostic::sort(&mut errors);
        console::diagnostics(&errors);
        project.mention_problems(&errors);
        if let Some(tally) = console::tally(errors.iter()) {
            let kind = if soloist.is_some() { "sound" } else { "scene" };
            let name = &scene.name;
            return Err(Failure::new(format!(
                "{kind} `{name}` cannot be played because of {tally}"
            )));
        }

        if let Some(sound) = soloist {
            check_audible(definitions, sound)?;
        }
        Ok(Self {
            bank: project.bank.clone(),
            settings: mixing.settings(project.profile.name.text()),
            scene,
            soloist: soloist.cloned(),
        })
    }
}

fn look_up<'a>(
    definitions: &'a Definitions,
    subject: &Subject,
) -> Result<(Scene, Option<&'a Sound>)> {
    if let Some(name) = &subject.sound {
        let sound = find_sound(definitions, name)?;
        return Ok((tools::audition(sound), Some(sound)));
    }
    let name = subject.scene.as_deref().unwrap_or_default();
    let scene = find("scene", name, &definitions.scenes, |scene| &scene.name)
        .map_err(|failure| point_to_option(failure, definitions, "sound", name))?;
    Ok((scene.clone(), None))
}

/// `asked` is a name, or a kind and a name as in `sound:door`.
fn find_sound<'a>(definitions: &'a Definitions, asked: &str) -> Result<&'a Sound> {
    let is_kind = |word| word == "sound" || UNPLAYED_KINDS.iter().any(|(kind, _)| *kind == word);
    let (prefix, name) = match asked.split_once(':') {
        Some((prefix, name)) if is_kind(prefix) => (Some(prefix), name),
        _ => (None, asked),
    };
    let unplayed = |(kind, plural): (&str, &str)| {
        let is_meant = prefix.map_or_else(|| defines(definitions, kind, name), |word| word == kind);
        let message = format!("`{kind}:{name}` cannot be played: this version has no {plural}");
        is_meant.then(|| Failure::new(message))
    };
    let is_sound = prefix.is_none() && defines(definitions, "sound", name);
    match UNPLAYED_KINDS.into_iter().find_map(unplayed) {
        Some(failure) if !is_sound => Err(failure),
        _ => find("sound", name, &definitions.sounds, |sound| &sound.name)
            .map_err(|failure| point_to_option(failure, definitions, "scene", name)),
    }
}

fn defines(definitions: &Definitions, kind: &str, name: &str) -> bool {
    let name = hash(name);
    let mut objects = definitions.objects();
    objects.any(|object| object.kind() == kind && object.name().hash() == name)
}

fn point_to_option(failure: Failure, definitions: &Definitions, kind: &str, name: &str) -> Failure {
    if defines(definitions, kind, name) {
        failure.with_help(format!("that is a {kind}: use `--{kind} {name}`"))
    } else {
        failure
    }
}

/// A sound's bus and those that it feeds, as indices.
fn route<'a>(definitions: &'a Definitions, sound: &Sound) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(sound.bus), |&bus| definitions.buses[bus].parent)
}

/// The errors of the sounds that a scene plays before it ends, and of their buses.
fn errors_in_sounds(definitions: &Definitions, scene: &Scene) -> Vec<Diagnostic> {
    let end = scene.duration.unwrap_or(f64::INFINITY);
    let cues = scene.cues.iter().filter(|cue| cue.time < end);
    let played: HashSet<_> = cues
        .filter_map(|cue| match &cue.action {
            Action::Play { sound, .. } | Action::PlayAt { sound, .. } => Some(sound.hash()),
            _ => None,
        })
        .collect();
    let (mut errors, mut buses) = (Vec::new(), BTreeSet::new());
    for sound in &definitions.sounds {
        if played.contains(&sound.name.hash()) {
            errors.extend(definitions.errors_touching("sound", sound.name.text()));
            buses.extend(route(definitions, sound));
        }
    }
    for bus in buses {
        errors.extend(definitions.errors_touching("bus", definitions.buses[bus].name.text()));
    }
    errors
}

fn errors_in_profile(project: &Project) -> Vec<Diagnostic> {
    let (name, law) = (project.profile.name.text(), project.profile.law.span());
    let mut errors = project.definitions.errors_touching("profile", name);
    // The engine checks the law's name, so the definitions do not know of an error in it.
    let is_about_law = |one: &&Diagnostic| {
        one.severity() == Severity::Error
            && (one.path(), one.line(), one.column())
                == (law.path(), Some(law.line()), Some(law.column()))
    };
    errors.extend(project.diagnostics.iter().filter(is_about_law).cloned());
    errors
}

/// Fails for a sound with nothing to play, and warns of one that its text makes silent.
fn check_audible(definitions: &Definitions, sound: &Sound) -> Result {
    let name = &sound.name;
    if sound.samples.is_empty() {
        return Err(Failure::new(format!("sound `{name}` has no samples"))
            .with_help("give it a `SampleList`, or choose a sound that inherits from it"));
    }
    let mut buses = route(definitions, sound).map(|bus| &definitions.buses[bus]);
    if sound.gain + sound.gain_dev == 0.0 {
        console::warning(format_args!("`{name}` is silent: its `Gain` is 0"));
    } else if let Some(bus) = buses.find(|bus| bus.gain == 0.0) {
        let bus = &bus.name;
        console::warning(format_args!(
            "`{name}` is silent: the `Gain` of bus `{bus}` is 0"
        ));
    }
    Ok(())
}
