//! Binaural output, against the SOFA file that the built-in HRTF comes from.

mod accuracy;
mod cues;
#[cfg(feature = "sofa")]
mod files;
mod mixing;
mod movement;

use clangor::Layout;

use crate::rig::*;

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

fn binaural() -> Settings {
    Settings::default().layout(Layout::Binaural)
}

/// The place that is a metre away, so many degrees to the right of ahead and above the level.
fn towards(bearing: f32, height: f32) -> [f32; 3] {
    let (right, ahead) = bearing.to_radians().sin_cos();
    let (up, level) = height.to_radians().sin_cos();
    [right * level, up, -ahead * level]
}
