//! The numbers of a law that a profile can change.

use std::ops::RangeInclusive;

use clangor_script::{Diagnostic, Profile, hash, nearest};

/// Stands for no upper limit.
const BOUNDLESS: f32 = 1e9;

pub(crate) struct Constant {
    name: &'static str,
    default: f32,
    range: RangeInclusive<f32>,
}

impl Constant {
    pub const fn new(name: &'static str, default: f32, range: RangeInclusive<f32>) -> Self {
        Self {
            name,
            default,
            range,
        }
    }

    /// A distance, or anything else that is only not negative.
    pub const fn length(name: &'static str, default: f32) -> Self {
        Self::new(name, default, 0.0..=BOUNDLESS)
    }

    /// Its value under a profile.
    pub fn of(&self, profile: &Profile) -> f32 {
        let written = profile
            .constants
            .iter()
            .find(|it| it.name.hash() == hash(self.name));
        written.map_or(self.default, |it| {
            it.value.clamp(*self.range.start(), *self.range.end())
        })
    }
}

/// Reports each `Constant` of a profile's own that its law lacks, or that is out of range.
pub(super) fn check(profile: &Profile, known: &[Constant], diagnostics: &mut Vec<Diagnostic>) {
    for written in profile.constants.iter().filter(|it| !it.is_inherited) {
        let (name, law) = (&written.name, &profile.law);
        match known.iter().find(|it| hash(it.name) == name.hash()) {
            Some(Constant { range, .. }) if range.contains(&written.value) => {}
            Some(constant @ Constant { range, .. }) => {
                let (least, most) = (range.start(), range.end());
                let message = if *most == BOUNDLESS && written.value < *least {
                    format!("`{name}` must be {least} or more")
                } else {
                    format!("`{name}` must be from {least} to {most}")
                };
                diagnostics.push(
                    Diagnostic::warning(name.span(), message)
                        .with_label(format!("{} is used", constant.of(profile))),
                );
            }
            None => {
                let names: Vec<_> = known.iter().map(|it| it.name).collect();
                let help = match names.is_empty() {
                    true => "that law has none".to_owned(),
                    false => format!("it has `{}`", names.join("`, `")),
                };
                let error = Diagnostic::error(
                    name.span(),
                    format!("the law `{law}` has no constant named `{name}`"),
                );
                diagnostics.push(
                    error
                        .with_suggestion(nearest(name.text(), names))
                        .with_help(help),
                );
            }
        }
    }
}
