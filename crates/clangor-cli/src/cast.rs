//! The scene that was asked for, and the errors that touch it.

use std::collections::HashSet;

use clangor::{Bank, Diagnostic, Settings, Severity, tools};
use clangor_script::{Action, Definitions, Scene, Sound, SoundKind, Symbol, hash, split_kind};

use crate::arguments::{Mixing, Subject};
use crate::console;
use crate::failure::{Failure, Result};
use crate::project::{Project, find, identity};

/// Everything that a performance needs, with no error in it.
pub struct Cast {
    pub bank: Bank,
    pub settings: Settings,
    pub scene: Scene,
    /// The sound of any kind, if one was asked for and not a scene.
    pub soloist: Option<Sound>,
}

impl Cast {
    /// Shows the errors that touch the subject and fails on them. Other problems are only counted.
    pub fn choose(project: &Project, subject: &Subject, mixing: &Mixing) -> Result<Self> {
        let definitions = &project.definitions;
        let precedence = project.profile.rules.precedence();
        let (mut scene, soloist) = look_up(definitions, subject, precedence)
            .inspect_err(|_| show_unread_files(project))?;
        scene.duration = mixing.seconds.or(scene.duration);

        let mut errors = errors_in_sounds(definitions, &scene, precedence);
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
            let kind = soloist.map_or("scene", |sound| sound.kind.noun());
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
            settings: mixing.settings(project.profile.name.text())?,
            scene,
            soloist: soloist.cloned(),
        })
    }

    /// A scene as a game would run it, with whatever is broken left out.
    pub fn despite_errors(project: &Project, scene: &str, mixing: &Mixing) -> Result<Self> {
        let scene = find("scene", scene, &project.definitions.scenes, |scene| {
            &scene.name
        })?;
        Ok(Self {
            bank: project.bank.clone(),
            settings: mixing.settings(project.profile.name.text())?,
            scene: Scene {
                duration: mixing.seconds.or(scene.duration),
                ..scene.clone()
            },
            soloist: None,
        })
    }
}

/// Shows the first errors about whole files, since what is missing may be in one of them.
fn show_unread_files(project: &Project) {
    let is_of_a_file = |it: &&Diagnostic| it.severity() == Severity::Error && it.line().is_none();
    let errors = project.diagnostics.iter().filter(is_of_a_file);
    let errors: Vec<_> = errors.take(3).cloned().collect();
    console::diagnostics(&errors);
    project.mention_problems(&errors);
}

fn look_up<'a>(
    definitions: &'a Definitions,
    subject: &Subject,
    precedence: &[SoundKind],
) -> Result<(Scene, Option<&'a Sound>)> {
    if let Some(name) = &subject.sound {
        let sound = find_sound(definitions, name, precedence)?;
        return Ok((tools::audition(sound), Some(sound)));
    }
    let name = subject.scene.as_deref().unwrap_or_default();
    let scene =
        find("scene", name, &definitions.scenes, |scene| &scene.name).map_err(|failure| {
            let kinds = SoundKind::ALL.map(SoundKind::word);
            point_to_option(failure, definitions, &kinds, "sound", name)
        })?;
    Ok((scene.clone(), None))
}

/// `asked` is a name, or a kind and a name as in `stream:wind`.
fn find_sound<'a>(
    definitions: &'a Definitions,
    asked: &str,
    precedence: &[SoundKind],
) -> Result<&'a Sound> {
    let (kind, name) = split_kind(asked);
    let is_candidate = |sound: &&Sound| kind.is_none_or(|kind| kind == sound.kind);
    let mut sounds: Vec<_> = definitions.sounds.iter().filter(is_candidate).collect();
    sounds.sort_by_key(|sound| precedence.iter().position(|kind| *kind == sound.kind));
    let word = kind.unwrap_or(SoundKind::Sound).noun();
    let found = find(word, name, &sounds, |sound| &sound.name);
    found.copied().map_err(|failure| {
        let failure = point_to_option(failure, definitions, &["scene"], "scene", name);
        point_to_option(
            failure,
            definitions,
            &SoundKind::ALL.map(SoundKind::word),
            "sound",
            name,
        )
    })
}

fn defines(definitions: &Definitions, kind: &str, name: &str) -> bool {
    let name = hash(name);
    let mut objects = definitions.objects();
    objects.any(|object| object.kind() == kind && object.name().hash() == name)
}

/// Adds that `option` is the one to use, if something of one of these kinds has the name.
fn point_to_option(
    failure: Failure,
    definitions: &Definitions,
    kinds: &[&'static str],
    option: &str,
    name: &str,
) -> Failure {
    match kinds.iter().find(|kind| defines(definitions, kind, name)) {
        Some(kind) => {
            let mut playable = SoundKind::ALL.into_iter();
            let noun = playable
                .find(|one| one.word() == *kind)
                .map_or(*kind, SoundKind::noun);
            failure.with_help(format!("that is a {noun}: use `--{option} {name}`"))
        }
        None => failure,
    }
}

/// A sound's bus and those that it feeds, as indices.
fn route<'a>(definitions: &'a Definitions, sound: &Sound) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(Some(sound.bus), |&bus| definitions.buses[bus].parent)
}

/// The errors of the sounds that a scene plays or queues before it ends, and of their buses.
fn errors_in_sounds(
    definitions: &Definitions,
    scene: &Scene,
    precedence: &[SoundKind],
) -> Vec<Diagnostic> {
    let end = scene.duration.unwrap_or(f64::INFINITY);
    let sounds = definitions.sounds.iter();
    let known: HashSet<_> = sounds
        .map(|sound| (sound.kind, sound.name.hash()))
        .collect();
    let cues = scene.cues.iter().filter(|cue| cue.time < end);
    let played = cues.filter_map(|cue| {
        let (Action::Play { sound, .. }
        | Action::PlayAt { sound, .. }
        | Action::Queue { sound, .. }) = &cue.action
        else {
            return None;
        };
        let (asked, name) = split_kind(sound.text());
        let kind = precedence.iter().copied().find(|&kind| {
            asked.is_none_or(|asked| asked == kind) && known.contains(&(kind, hash(name)))
        })?;
        Some((kind.word(), name))
    });
    // Everything plays through `Root`, whether or not it names it.
    definitions.errors_touching_any(played.chain([("bus", "Root")]))
}

fn errors_in_profile(project: &Project) -> Vec<Diagnostic> {
    let profile = &project.profile;
    let mut errors = project
        .definitions
        .errors_touching("profile", profile.name.text());
    // The engine checks the names of the law and its constants, so the definitions do not know of errors in them.
    let names = || {
        profile
            .constants
            .iter()
            .map(|it| &it.name)
            .chain([&profile.law])
            .map(Symbol::span)
    };
    let is_about_law = |one: &&Diagnostic| {
        one.severity() == Severity::Error
            && names().any(|name| {
                (one.path(), one.line(), one.column())
                    == (name.path(), Some(name.line()), Some(name.column()))
            })
    };
    errors.extend(project.diagnostics.iter().filter(is_about_law).cloned());
    errors
}

/// Fails for a sound with nothing to play, and warns of one that its text makes silent.
fn check_audible(definitions: &Definitions, sound: &Sound) -> Result {
    let name = &sound.name;
    if sound.is_template() {
        let (kind, entry) = (sound.kind.noun(), sound.kind.entry_word());
        let inherit =
            |list| format!("give it a `{list}`, or choose a {kind} that inherits from it");
        let help = match sound.kind {
            SoundKind::Switch => "give it a `Case` or a `Default`".to_owned(),
            SoundKind::Parameterized => "give its layered sound a `Layer`".to_owned(),
            SoundKind::Layered => "give it a `Layer`".to_owned(),
            SoundKind::Music => "give it a `SoundStream`".to_owned(),
            SoundKind::Sound => inherit("SampleList"),
            SoundKind::Stream => inherit("SegmentList"),
            SoundKind::Playlist => inherit("TrackList"),
            SoundKind::Sequence => "give it a `Note` or a `Play`".to_owned(),
            SoundKind::Midi => inherit("SoundFont"),
            SoundKind::Watchers => "give it a watcher that has a `Play`".to_owned(),
        };
        return Err(Failure::new(format!("{kind} `{name}` has no {entry}s")).with_help(help));
    }
    let buses = || route(definitions, sound).map(|bus| &definitions.buses[bus]);
    let has_default = sound.parts.iter().any(|part| part.case.is_none());
    let group = sound.group.map(|group| &definitions.groups[group]);
    if let Some(value) = sound.selector.as_ref().filter(|_| !has_default) {
        console::warning(format_args!(
            "`{name}` is silent: `{value}` is not set, and it has no `Default`"
        ));
        console::help("play it from a scene, after `Set` or `SetGlobal`");
    } else if sound.midi.as_ref().is_some_and(|midi| midi.song.is_none()) {
        console::warning(format_args!("`{name}` is silent: it has no `Song`"));
        console::help("play it from a scene, and send it a `Message`");
    } else if sound.watchers.is_some() {
        console::warning(format_args!("`{name}` has no values to watch"));
        console::help("play it on an emitter in a scene, and `Set` them");
    } else if !sound.samples.is_empty() && sound.samples.iter().all(|track| !track.is_on) {
        console::warning(format_args!("`{name}` is silent: every track is off"));
    } else if sound.gain + sound.gain_dev == 0.0 {
        console::warning(format_args!("`{name}` is silent: its `Gain` is 0"));
    } else if let Some(group) = group.filter(|group| group.gain == 0.0) {
        let group = &group.name;
        console::warning(format_args!(
            "`{name}` is silent: the `Gain` of group `{group}` is 0"
        ));
    } else if let Some(bus) = buses().find(|bus| bus.mute) {
        let bus = &bus.name;
        console::warning(format_args!("`{name}` is silent: bus `{bus}` has `Mute`"));
    } else if let Some(bus) = buses().find(|bus| bus.gain == 0.0) {
        let bus = &bus.name;
        console::warning(format_args!(
            "`{name}` is silent: the `Gain` of bus `{bus}` is 0"
        ));
    }
    Ok(())
}
