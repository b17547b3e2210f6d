//! The `asheron` profile, and `law::asheron`.

mod ambience;
mod level;
mod tables;
mod transcription;
mod vectors;
mod voices;

use crate::rig::*;

/// A project under the built-in profile, with these settings on top.
fn under(settings: &str, project: &str) -> Rig {
    Rig::new(&format!(
        r#"Profile() {{ Name("test"); Inherit("asheron"); {settings} }} {project}"#
    ))
}

/// A project whose one sound, `it`, is flat.
fn port(properties: &str) -> Rig {
    under("", &sound("it", "flat", properties))
}

fn amplitude(decibels: i32) -> f64 {
    10f64.powf(f64::from(decibels) / 20.0)
}
