//! How a sound's level follows distance. The law itself is asked, so the answer holds for any profile.

use clangor_script::Falloff;
use serde_json::{Value, json};

use crate::geometry::{Facing, Motion, Vec3};
use crate::law::{Emission, Listener, Placement};
use crate::plan::Plan;

const POINTS: u16 = 160;
/// The reach is looked for between these, in steps of this ratio.
const NEAREST: f32 = 1e-2;
const FARTHEST: f32 = 1e7;
const STRIDE: f32 = 1.2;

/// The level of a sound that is straight ahead.
fn level(plan: &Plan, sound: usize, falloff: &Falloff, distance: f32) -> f32 {
    let written = &plan.sounds[sound];
    let emission = Emission {
        sound: written,
        falloff,
        placement: Placement::Emitter,
        motion: Some(&Motion::still(Vec3([0.0, 0.0, -distance]))),
        authored_gain: written.gain,
        play_gain: 1.0,
        bus_gain: 1.0,
        slider: 1.0,
        is_music: false,
        pan: 0.0,
        pitch: written.pitch,
    };
    let listener = Listener {
        motion: Motion::default(),
        facing: Facing::AHEAD,
        layout: plan.layout,
    };
    let heard = plan.laws.of(sound).hear(&emission, &listener);
    heard.map_or(0.0, |heard| heard.audibility)
}

/// The distance beyond which a sound is silent, unless it is heard everywhere or nowhere.
pub(super) fn reach(plan: &Plan, sound: usize, falloff: &Falloff) -> Option<f32> {
    let is_heard = |distance: f32| level(plan, sound, falloff, distance) > 0.0;
    let mut near = std::iter::successors(Some(FARTHEST), |it| Some(it / STRIDE))
        .take_while(|&distance| distance > NEAREST)
        .find(|&distance| is_heard(distance))
        .filter(|&distance| distance < FARTHEST)?;
    let mut far = near * STRIDE;
    for _ in 0..20 {
        let middle = near.midpoint(far);
        *(if is_heard(middle) {
            &mut near
        } else {
            &mut far
        }) = middle;
    }
    Some(far)
}

/// `None` for a sound that never has a place, or no audio of its own.
pub(super) fn curve(plan: &Plan, sound: usize) -> Option<Value> {
    let written = &plan.sounds[sound];
    let is_source = !written.is_container() || written.patch.is_some() || written.midi.is_some();
    if written.mode_3d == Some(false) || !is_source || written.piece.is_some() {
        return None;
    }
    let reach = reach(plan, sound, &written.falloff);
    let extent = 1.1 * reach.unwrap_or(written.falloff.max_distance.clamp(1.0, FARTHEST));
    let points = (0..=POINTS).map(|step| {
        // The steps are closest near the source, where the level changes fastest.
        let distance = extent * (f32::from(step) / f32::from(POINTS)).powi(2);
        json!([distance, level(plan, sound, &written.falloff, distance)])
    });
    Some(json!({
        "name": written.name.text(),
        "reach": reach,
        "points": points.collect::<Value>(),
    }))
}
