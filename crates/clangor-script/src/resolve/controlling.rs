//! What sequences and watchers may do with a control: its word, its range and who can use it.

use std::ops::RangeInclusive;

use super::{Control, Sound};
use crate::{Diagnostic, Span, Symbol, hash};

/// The control of this name, in any letter case.
pub(super) fn named(word: &Symbol) -> Option<Control> {
    let mut all = Control::ALL.into_iter();
    all.find(|control| hash(control.word()) == word.hash())
}

/// The nearest value in `range`, and a warning at `span` if that is another.
pub(super) fn clamp(
    control: Control,
    range: RangeInclusive<f32>,
    written: f32,
    span: &Span,
) -> (f32, Option<Diagnostic>) {
    let (least, most) = range.into_inner();
    let value = written.clamp(least, most);
    let warning = (value != written).then(|| {
        let message = format!("`{}` must be from {least} to {most}", control.word());
        Diagnostic::warning(span, message).with_label(format!("{value} is used"))
    });
    (value, warning)
}

/// A warning at `span` if nothing at any depth of `sound` can use the control.
pub(super) fn unusable(
    control: Control,
    sound: &Sound,
    sounds: &[Sound],
    span: &Span,
) -> Option<Diagnostic> {
    let (is_user, lack): (fn(&Sound) -> bool, _) = match control {
        Control::Note | Control::Velocity | Control::AttackTime => {
            (|sound| sound.patch.is_some(), "`Patch`")
        }
        Control::Tempo => (has_beats, "sequence or song"),
        Control::Gain | Control::Pitch | Control::Pan | Control::Cents | Control::Brightness => {
            return None;
        }
    };
    (!holds(sound, sounds, is_user)).then(|| {
        let (word, name) = (control.word(), &sound.name);
        let message = format!("`{word}` has no effect on `{name}`, which plays no {lack}");
        Diagnostic::warning(span, message)
    })
}

fn has_beats(sound: &Sound) -> bool {
    sound.sequence.is_some() || sound.midi.as_ref().is_some_and(|midi| midi.song.is_some())
}

fn holds(sound: &Sound, sounds: &[Sound], is_wanted: fn(&Sound) -> bool) -> bool {
    let mut parts = sound.parts.iter();
    is_wanted(sound) || parts.any(|part| holds(&sounds[part.sound], sounds, is_wanted))
}
