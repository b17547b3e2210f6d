//! What is on the map, packed for `page/dots.js`: there may be 100,000 of these in each picture.

use std::collections::HashMap;

use crate::Status;
use crate::geometry::Vec3;
use crate::studio::{InstanceView, Snapshot};

/// Added to the state of a dot that is a play at a fixed place, and not an emitter.
const IS_PLAY: u32 = 4;
const NO_SOUND: u32 = u32::MAX;

/// It is sent as seven little-endian words, in this order.
struct Dot {
    position: Vec3,
    id: [u32; 2],
    /// That of its most important voice.
    sound: u32,
    /// 0 for idle, 1 for virtual and 2 for audible.
    state: u32,
}

impl Dot {
    fn new(position: Vec3, id: [u32; 2], state: u32) -> Self {
        Self {
            position,
            id,
            sound: NO_SOUND,
            state,
        }
    }

    fn words(&self) -> [u32; 7] {
        let ([x, y, z], [index, generation]) = (self.position.0.map(f32::to_bits), self.id);
        [x, y, z, index, generation, self.sound, self.state]
    }
}

/// `ranked` is the snapshot's voices, the most important first.
pub(super) fn pack<'a>(
    snapshot: &Snapshot,
    ranked: impl Iterator<Item = &'a InstanceView>,
) -> Vec<u8> {
    // Emitters come in the order of their indices.
    let mut dots: Vec<_> = (snapshot.emitters.iter())
        .filter(|emitter| snapshot.listeners.iter().all(|it| it.id != emitter.id))
        .map(|it| Dot::new(it.position, [it.id.index, it.id.generation], 0))
        .collect();
    let (emitters, mut plays) = (dots.len(), HashMap::new());
    for voice in ranked {
        let place = match (voice.emitter, voice.point) {
            (Some(emitter), _) => dots[..emitters]
                .binary_search_by_key(&[emitter.index, emitter.generation], |dot| dot.id)
                .ok(),
            (None, Some(point)) => Some(*plays.entry(voice.root).or_insert_with(|| {
                let id = [voice.root.index, voice.root.generation];
                dots.push(Dot::new(point, id, IS_PLAY));
                dots.len() - 1
            })),
            (None, None) => None,
        };
        if let Some(dot) = place.map(|place| &mut dots[place]) {
            let state = match voice.status {
                Status::Audible => 2,
                Status::Virtual => 1,
                _ => 0,
            };
            dot.state = dot.state.max(dot.state & IS_PLAY | state);
            if dot.sound == NO_SOUND {
                dot.sound = voice.root_sound.unwrap_or(NO_SOUND);
            }
        }
    }
    let mut bytes = Vec::with_capacity(size_of::<[u32; 7]>() * dots.len());
    for dot in &dots {
        bytes.extend_from_slice(dot.words().map(u32::to_le_bytes).as_flattened());
    }
    bytes
}
