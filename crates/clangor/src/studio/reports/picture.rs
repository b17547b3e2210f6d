//! One moment of the engine, and the part of it that a page is looking at.

use clangor_dsp::BLOCK;
use serde_json::{Map, Value, json};
use tungstenite::Bytes;

use super::{distance, dots};
use crate::geometry::Vec3;
use crate::plan::Plan;
use crate::studio::request::View;
use crate::studio::{Id, InstanceView, Snapshot, Subject};
use crate::value::{Datum, Owner};
use crate::{EmitterId, Name, Status};

/// The most voices that are listed at a time, and that are shown for the subject.
const MOST_ROWS: usize = 200;
const MOST_OF_SUBJECT: usize = 12;

pub(in crate::studio) struct Picture {
    pub serial: u64,
    pub snapshot: Snapshot,
    /// The instances that are not merely the holders of others, the most important first.
    ranking: Vec<u32>,
    pub dots: Bytes,
}

impl Picture {
    pub fn new(serial: u64, snapshot: Snapshot) -> Self {
        let voices = (snapshot.instances.iter().zip(0..)).filter(|(it, _)| !it.has_parts);
        let mut keys: Vec<(u64, u32)> = voices.map(|(it, index)| (rank(it), index)).collect();
        keys.sort_unstable();
        let ranking: Vec<u32> = keys.into_iter().map(|(_, index)| index).collect();
        let ranked = ranking.iter().map(|&it| &snapshot.instances[it as usize]);
        Self {
            serial,
            dots: dots::pack(&snapshot, ranked).into(),
            ranking,
            snapshot,
        }
    }

    fn ranked(&self) -> impl Iterator<Item = &InstanceView> {
        (self.ranking.iter()).map(|&index| &self.snapshot.instances[index as usize])
    }

    /// `plan` must be the one that it is of.
    pub fn report(&self, plan: &Plan, view: &View) -> Value {
        let snapshot = &self.snapshot;
        let count = |status| self.ranked().filter(|it| it.status == status).count();
        let listeners = snapshot.listeners.iter().map(|it| {
            json!({
                "id": Id::from(it.id),
                "position": it.position.0,
                "forward": it.forward.0,
                "space": it.space,
            })
        });
        let shapes = snapshot.shapes.iter().map(|(space, shape)| {
            let (corners, radius) = shape.outline();
            json!({ "space": space, "corners": corners.map(|Vec3([x, _, z])| [x, z]), "radius": radius })
        });
        json!({
            "time": snapshot.time,
            "load": {
                "frames": snapshot.load.blocks as usize * BLOCK,
                "blocks": snapshot.load.blocks,
                "seconds": snapshot.load.total.as_secs_f64(),
                "longest": snapshot.load.longest.as_secs_f64(),
            },
            "audible": count(Status::Audible),
            "virtual": count(Status::Virtual),
            "emitters": snapshot.emitters.len().saturating_sub(snapshot.listeners.len()),
            "listeners": listeners.collect::<Value>(),
            "shapes": shapes.collect::<Value>(),
            "buses": self.buses(plan),
            "voices": self.voices(plan, view),
            "globals": self.values(&[Owner::Global]),
            "subject": view.subject.and_then(|subject| self.subject(plan, subject)),
        })
    }

    fn buses(&self, plan: &Plan) -> Value {
        let mut voices = vec![0; plan.buses.len()];
        let heard = self.ranked().filter(|it| it.status == Status::Audible);
        for sound in heard.filter_map(|it| it.sound) {
            let buses = plan.buses_from(plan.sounds[sound as usize].bus);
            buses.for_each(|bus| voices[bus] += 1);
        }
        let buses = self.snapshot.buses.iter().zip(&plan.meters).zip(voices);
        let report = buses.map(|((bus, meter), voices)| {
            let meter = meter.get();
            json!({
                "fader": bus.fader,
                "ducked": bus.ducked,
                "gain": bus.gain,
                "isMuted": bus.is_muted,
                "isSolo": bus.is_solo,
                "isSilenced": bus.is_silenced,
                "isPaused": bus.is_paused,
                "peak": meter.peak,
                "rms": meter.rms,
                "voices": voices,
            })
        });
        report.collect()
    }

    fn voices(&self, plan: &Plan, view: &View) -> Value {
        let filter = view.filter.to_lowercase();
        let matches: Vec<bool> = (plan.sounds.iter())
            .take_while(|_| !filter.is_empty())
            .map(|sound| sound.name.text().to_lowercase().contains(&filter))
            .collect();
        let is_wanted = |voice: &InstanceView| {
            let mut sounds = [voice.sound, voice.root_sound].into_iter().flatten();
            filter.is_empty() || sounds.any(|sound| matches[sound as usize])
        };
        let wanted = || self.ranked().enumerate().filter(|(_, it)| is_wanted(it));
        let rows = wanted().skip(view.first).take(view.count.min(MOST_ROWS));
        json!({
            "count": wanted().count(),
            "first": view.first,
            "rows": rows.map(|(rank, it)| voice(plan, rank, it)).collect::<Value>(),
        })
    }

    /// `None` if it has gone.
    fn subject(&self, plan: &Plan, subject: Subject) -> Option<Value> {
        let is_of_subject = |voice: &InstanceView| match subject {
            Subject::Emitter(emitter) => voice.emitter == Some(emitter.into()),
            Subject::Play(play) => voice.root == play.into(),
        };
        let voices: Vec<_> = (self.ranked().enumerate())
            .filter(|(_, it)| is_of_subject(it))
            .take(MOST_OF_SUBJECT)
            .collect();
        let root = voices
            .first()
            .and_then(|(_, voice)| (self.snapshot.instances.iter()).find(|it| it.id == voice.root));
        let emitter: Option<EmitterId> = match subject {
            Subject::Emitter(emitter) => Some(emitter.into()),
            Subject::Play(_) => root?.emitter,
        };
        let position = match emitter {
            Some(id) => Some((self.snapshot.emitters.iter().find(|it| it.id == id)?).position),
            None => root?.point,
        };

        let rings = voices.iter().filter_map(|(_, voice)| {
            let playing = voice.playing.filter(|it| it.distance.is_some())?;
            let reach = distance::reach(plan, voice.sound? as usize, &playing.falloff);
            Some(json!({ "near": playing.falloff.min_distance, "reach": reach }))
        });
        // In the order in which each hides the one before.
        let owners = [Owner::Global]
            .into_iter()
            .chain(emitter.map(Owner::Emitter));
        let owners: Vec<_> = owners
            .chain(root.map(|it| Owner::Instance(it.id)))
            .collect();
        Some(json!({
            "subject": subject,
            "position": position.map(|it| it.0),
            "play": root.map(|root| json!({
                "id": Id::from(root.id),
                "sound": root.sound,
                "gain": root.gain,
                "pitch": root.pitch,
                "isPaused": root.is_held,
                "age": root.age,
            })),
            "voices": voices.iter().map(|&(rank, it)| voice(plan, rank, it)).collect::<Value>(),
            "rings": rings.collect::<Value>(),
            "values": self.values(&owners),
        }))
    }

    /// By the hashes of their names.
    fn values(&self, owners: &[Owner]) -> Map<String, Value> {
        let of = |owner| self.snapshot.values.iter().filter(move |it| it.0 == owner);
        let entry = |&(_, name, datum): &(Owner, u32, Datum)| {
            let value = match datum {
                Datum::Number(number) => json!(number),
                Datum::Word(word) => json!({ "word": word }),
                Datum::Vector(vector) => json!({ "vector": vector }),
            };
            (name.to_string(), value)
        };
        owners.iter().copied().flat_map(of).map(entry).collect()
    }
}

/// Less for the more important. Of two that tie, one with a voice comes first.
fn rank(voice: &InstanceView) -> u64 {
    // No importance is negative, so their bits are in the same order as they are.
    let importance = voice.playing.map_or(0, |it| it.importance.to_bits());
    u64::from(!importance) << 1 | u64::from(voice.status != Status::Audible)
}

fn voice(plan: &Plan, rank: usize, voice: &InstanceView) -> Value {
    let playing = voice.playing.as_ref();
    let sample = playing.zip(voice.sound).map(|(playing, sound)| {
        let mut entries = plan.sounds[sound as usize].samples.iter();
        let entry = entries.find(|it| it.name.hash() == playing.sample);
        Name::from_hash(playing.sample, entry.map_or("", |it| it.name.text())).to_string()
    });
    json!({
        "rank": rank + 1,
        "play": Id::from(voice.root),
        "emitter": voice.emitter.map(Id::from),
        "sound": voice.sound,
        "rootSound": voice.root_sound,
        "sample": sample,
        "status": match voice.status {
            Status::Audible => "audible",
            Status::Virtual => "virtual",
            Status::Paused => "paused",
            Status::Waiting | Status::Ended => "waiting",
        },
        "reason": voice.silence.map(|it| it.to_string()),
        "importance": playing.map(|it| it.importance),
        "level": playing.map(|it| it.level),
        "distance": playing.and_then(|it| it.distance),
        "playhead": playing.map(|it| it.playhead),
        "length": playing.and_then(|it| it.length),
    })
}
