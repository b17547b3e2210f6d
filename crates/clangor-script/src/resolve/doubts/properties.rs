//! Properties of one object that need, or defeat, one another.

use foldhash::HashSet;

use super::{Built, Doubts, Heard};
use crate::check::Setting;
use crate::resolve::Object;
use crate::resolve::bus::{Buses, low_pass};
use crate::resolve::project::Project;
use crate::schema::{BUS, REVERB, SNAPSHOT, SOUND_GROUP, SPACE};
use crate::{SoundKind, hash};

const DISTANCES: [&str; 6] = [
    "MinDistance",
    "MaxDistance",
    "MuteDistance",
    "RollOff",
    "RollInDistance",
    "RollIn",
];
const CONE_ANGLES: [&str; 2] = ["ConeInnerAngle", "ConeOuterAngle"];

pub(super) fn check(project: &Project, built: &Built, heard: &[Heard], doubts: &mut Doubts) {
    let all = |kind| {
        project
            .all(kind)
            .into_iter()
            .map(|index| &project.objects[index])
    };
    for one in heard {
        limit(one.object, doubts);
        match one.sound.kind.is_source() {
            false => parts(one, doubts),
            true => source(one, doubts),
        }
    }
    for object in all(&BUS) {
        limit(object, doubts);
        filters(|property| object.get(property).map(AsRef::as_ref), doubts);
        bus(object, doubts);
        ducking(object, built.buses, doubts);
    }
    let named: HashSet<_> = built
        .sounds
        .iter()
        .filter_map(|sound| sound.group)
        .collect();
    for (index, object) in all(&SOUND_GROUP).enumerate() {
        limit(object, doubts);
        if !named.contains(&index) {
            let message = format!("no sound is in the group `{}`", object.name);
            doubts.add(
                object.name.span(),
                message,
                "a sound joins a group by naming it as its `Group`",
            );
        }
    }
    for block in all(&SNAPSHOT).flat_map(|object| object.every("Bus")) {
        filters(|property| block.inner(property), doubts);
    }
    all(&REVERB).for_each(|object| reverb(object, doubts));
    all(&SPACE).for_each(|object| space(object, doubts));
}

/// Warns that `setting` does nothing, `because` of something.
pub(super) fn idle(setting: &Setting, because: &str, help: &'static str, doubts: &mut Doubts) {
    let message = format!("`{}` has no effect {because}", setting.property.name);
    doubts.add(&setting.span, message, help);
}

fn limit(object: &Object, doubts: &mut Doubts) {
    if let Some(steal) = object.get("Steal")
        && steal.choice(0) != Some("none")
        && object.get("MaxInstances").is_none()
    {
        idle(
            steal,
            "without `MaxInstances`",
            "add `MaxInstances`, the limit at which to steal",
            doubts,
        );
    }
}

fn filters<'a>(get: impl Fn(&str) -> Option<&'a Setting>, doubts: &mut Doubts) {
    let low = low_pass(get("LowPass").and_then(|setting| setting.number(0)));
    if let Some(setting) = get("HighPass")
        && let Some(high) = setting.float(0).filter(|high| *high > low)
    {
        let message = format!("`HighPass` ({high}) is above `LowPass` ({low}), so little is left");
        doubts.add(
            &setting.span,
            message,
            "a low-pass keeps what is below it, and a high-pass what is above",
        );
    }
}

fn source(&Heard { sound, object, .. }: &Heard, doubts: &mut Doubts) {
    filters(|property| object.get(property).map(AsRef::as_ref), doubts);
    let written = |properties: &[&str]| properties.iter().find_map(|one| object.written(one));
    let given = |properties: &[&str]| properties.iter().find_map(|one| object.get(one));

    if let Some(setting) = written(&DISTANCES).filter(|_| sound.distance_curve.is_some()) {
        let help = "shape the curve instead, or turn it off with `DistanceCurve(\"\");`";
        idle(setting, "beside a `DistanceCurve`", help, doubts);
    }
    if sound.mode_3d == Some(false) {
        let curve = sound
            .distance_curve
            .as_ref()
            .and(object.written("DistanceCurve"));
        for setting in curve
            .into_iter()
            .chain(sound.cone.and(written(&CONE_ANGLES)))
        {
            idle(setting, "on a 2D sound", "write `Mode3D(1);`", doubts);
        }
    }
    if let Some(setting) = written(&["Speaker"]).filter(|_| sound.mode_3d == Some(true)) {
        let help = "its place picks its speakers; to choose them, write `Mode3D(0);`";
        idle(setting, "on a 3D sound", help, doubts);
    }

    let gains = ["ConeOuterGain", "ConeOuterHFGain"];
    // An heir that opens its parent's cone is not at fault for the gains that come with it.
    let gain = if given(&CONE_ANGLES).is_some() {
        written(&gains)
    } else {
        given(&gains)
    };
    if let Some(setting) = gain.filter(|_| sound.cone.is_none()) {
        idle(
            setting,
            "without a cone",
            "add a `ConeInnerAngle` below 360",
            doubts,
        );
    }
    let [inner, outer] = CONE_ANGLES.map(|angle| object.number(angle));
    if let Some(setting) = object.get("ConeInnerAngle").filter(|_| inner > outer) {
        let message =
            format!("`ConeInnerAngle` ({inner}) is wider than `ConeOuterAngle` ({outer})");
        doubts.add(&setting.span, message, "the outer angle is used for both");
    }

    let lacks_tempo = sound.tempo.is_none() && sound.patch.is_none();
    if let Some(setting) = given(&["BeatsPerBar", "FirstBeat"]).filter(|_| lacks_tempo) {
        idle(
            setting,
            "without a `Tempo`",
            "add `Tempo`, in beats a minute",
            doubts,
        );
    }
}

fn parts(&Heard { sound, object, .. }: &Heard, doubts: &mut Doubts) {
    let (entries, help) = match sound.kind {
        SoundKind::Layered => (object.get("Layer"), "add `Layer(\"name\", \"sound\");`"),
        SoundKind::Switch => (
            object.get("Case").or(object.get("Default")),
            "add `Case(\"word\", \"sound\");`",
        ),
        _ => return,
    };
    if entries.is_none() {
        let message = format!("`{}` has no {}s", sound.name, sound.kind.entry_word());
        doubts.add(sound.name.span(), message, help);
    }
    for layer in object.every("Layer") {
        if layer.number(4) == Some(0.0) && layer.number(5).unwrap_or(0.0) == 0.0 {
            let help = "leave the time out, and it plays to its end";
            doubts.add(&layer.span, "this layer plays for 0 seconds", help);
        }
    }
}

fn bus(object: &Object, doubts: &mut Doubts) {
    for setting in ["Mute", "Solo"]
        .into_iter()
        .filter_map(|flag| object.get(flag))
    {
        if setting.number(0) == Some(0.0) {
            let name = setting.property.name;
            let message = format!("`{name}(0)` does the same as `{name}(1)`");
            doubts.add(
                &setting.span,
                message,
                "it acts by being there; to turn it off, take it out",
            );
        }
    }
    if let Some(setting) = object
        .get("Compressor")
        .filter(|one| one.number(1) == Some(1.0))
    {
        idle(
            setting,
            "at a ratio of 1",
            "try a ratio from 2 to 10",
            doubts,
        );
    }
}

fn ducking(object: &Object, buses: &Buses, doubts: &mut Doubts) {
    let Some(name) = object.symbol("AttenuateBus") else {
        if let Some(setting) = object
            .get("Attenuation")
            .filter(|one| one.number(0) != Some(0.0))
            .filter(|_| object.get("AttenuateBus").is_some() || !object.mentions("AttenuateBus"))
        {
            idle(
                setting,
                "without `AttenuateBus`",
                "add `AttenuateBus`, the bus to turn down",
                doubts,
            );
        }
        return;
    };
    if let (Some(setting), None) = (object.get("AttenuateBus"), object.get("Attenuation")) {
        idle(
            setting,
            "without `Attenuation`",
            "add `Attenuation`: 0.5 halves the level",
            doubts,
        );
    }
    if let (Some(own), Some(ducked)) = (buses.find(&object.name), buses.find(name))
        && buses.common(own, ducked) == ducked
    {
        let message = match own == ducked {
            true => format!("`{name}` turns itself down"),
            false => format!(
                "`{}` turns itself down, since it feeds `{name}`",
                object.name
            ),
        };
        doubts.add(
            name.span(),
            message,
            "put what should give way on a bus beside this one",
        );
    }
}

/// A gain that is written as 0 is taken to be meant. One that is only 0 by default is not.
fn reverb(object: &Object, doubts: &mut Doubts) {
    let lacks = |property| object.get(property).is_none();
    let help = if lacks("RoomGain") {
        "add `RoomGain`, which is 0 by default"
    } else if ["ERGain", "ReverbGain", "SpuPreset"].into_iter().all(lacks)
        && object.flag("RoomGain")
    {
        "add `ReverbGain` or `ERGain`, which are 0 by default"
    } else {
        return;
    };
    doubts.add(
        object.name.span(),
        format!("the reverb `{}` is silent", object.name),
        help,
    );
}

fn space(object: &Object, doubts: &mut Doubts) {
    if let Some(preset) = object.symbol("I3DL2ReverbPreset")
        && object.get("RoomGain").is_none()
    {
        let message = format!("the reverb is silent in `{}`", object.name);
        doubts.add(
            preset.span(),
            message,
            "give the space a `RoomGain`, which is 0 by default",
        );
    }
    for shape in object.every("Box").iter().chain(object.every("Sphere")) {
        let is_flat = match shape.is("Box") {
            true => (0..3).any(|axis| shape.float(axis) == shape.float(axis + 3)),
            false => shape.float(3) == Some(0.0),
        };
        if object.name.hash() == hash("Default") && object.get("Priority").is_none() {
            idle(
                shape,
                "in `Default`, which is everywhere outside the other spaces",
                "give this part a space of its own",
                doubts,
            );
        } else if is_flat {
            let message = format!("this `{}` has no volume", shape.property.name);
            doubts.add(
                &shape.span,
                message,
                "give it some size along each of the three axes",
            );
        }
    }
}
