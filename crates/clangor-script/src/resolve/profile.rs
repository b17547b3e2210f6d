//! Profiles: the choices by which the engine mixes.

use super::Object;
use super::project::Project;
use crate::schema::PROFILE;
use crate::{Diagnostic, Symbol, hash};

/// A profile, with whatever it leaves unsaid taken from `modern`.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Its name.
    pub name: Symbol,
    /// The name of its law, which only the engine can check.
    pub law: Symbol,
    /// How many sounds can be heard at once: from 1 to 16,384, and no more than `instances`.
    pub voices: u32,
    /// How many can be playing, heard or not: from 1 to 1,048,576.
    pub instances: u32,
    /// How many files can be open for streaming at once: from 1 to 1,024.
    pub streams: u32,
    /// How samples are resampled.
    pub interpolation: Interpolation,
    /// Whether the output is kept under full scale.
    pub limiter: bool,
    /// Whether changes are ramped.
    pub smoothing: bool,
    /// In units of distance a second. Above 0.
    pub speed_of_sound: f32,
}

/// The values of `Interpolation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// `"sinc"`
    Sinc,
    /// `"cubic"`
    Cubic,
    /// `"linear"`
    Linear,
}

pub(super) fn build(project: &mut Project) -> Vec<Profile> {
    let all = project.all(&PROFILE).into_iter();
    all.map(|index| profile(&project.objects[index], project.diagnostics))
        .collect()
}

fn profile(object: &Object, diagnostics: &mut Vec<Diagnostic>) -> Profile {
    let name_of = |property| {
        object
            .get(property)
            .and_then(|setting| setting.name(0))
            .expect("`modern` sets every property")
    };
    let (voices, instances) = (
        object.number("Voices") as u32,
        object.number("Instances") as u32,
    );
    if let Some(written) = object.written("Voices").filter(|_| voices > instances) {
        let message = format!("`Voices` ({voices}) is more than `Instances` ({instances})");
        diagnostics.push(
            Diagnostic::warning(&written.span, message).with_label(format!("{instances} is used")),
        );
    }
    Profile {
        name: object.name.clone(),
        law: name_of("Law").clone(),
        voices: voices.min(instances),
        instances,
        streams: object.number("Streams") as u32,
        interpolation: match name_of("Interpolation").hash() {
            word if word == hash("cubic") => Interpolation::Cubic,
            word if word == hash("linear") => Interpolation::Linear,
            _ => Interpolation::Sinc,
        },
        limiter: object.flag("Limiter"),
        smoothing: object.flag("Smoothing"),
        speed_of_sound: object.number("SpeedOfSound"),
    }
}
