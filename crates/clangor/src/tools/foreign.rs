//! What the C library needs: ids as integers, and a result for each call.

use clangor_script::SoundKind;

pub use crate::engine::Mishap;
use crate::name::Key;
use crate::play::Aim;
use crate::{BankId, EmitterId, Engine, InstanceId, Target};

/// The last mishap since this was last called.
pub fn take_mishap(engine: &mut Engine) -> Option<Mishap> {
    engine.mishap.take()
}

/// Anything that an engine's calls refer to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Id {
    /// An instance.
    Instance(InstanceId),
    /// An emitter.
    Emitter(EmitterId),
    /// A target. It loses its layer, and one that is an instance or an emitter comes back as that.
    Target(Target),
    /// A bank that has been added.
    Bank(BankId),
}

// From the top, an integer has a tag of 4 bits, an index of 28 and a generation or a hash of 32.
const INSTANCE: u64 = 1;
const EMITTER: u64 = 2;
const SOUND: u64 = 3;
const GROUP: u64 = 4;
const BUS: u64 = 5;
const BANK: u64 = 6;
const ALL: u64 = 1;

impl Id {
    /// An integer that is not 0, and whose top four bits are less than 7. [`Target::ALL`] is 1.
    pub fn to_bits(self) -> u64 {
        let (tag, index, low) = match self {
            Self::Instance(id) => (INSTANCE, id.index, id.generation),
            Self::Emitter(id) => (EMITTER, id.index, id.generation),
            Self::Bank(BankId(id)) => (BANK, (id >> 32) as u32, id as u32),
            Self::Target(target) => match target.aim {
                Aim::Instance(id) => return Self::Instance(id).to_bits(),
                Aim::Emitter(id) => return Self::Emitter(id).to_bits(),
                Aim::Sound(key) => {
                    let kind = SoundKind::ALL.iter().position(|&it| Some(it) == key.kind);
                    (SOUND, kind.map_or(0, |kind| kind as u32 + 1), key.hash)
                }
                Aim::Group(hash) => (GROUP, 0, hash),
                Aim::Bus(hash) => (BUS, 0, hash),
                Aim::All => return ALL,
            },
        };
        tag << 60 | u64::from(index << 4 >> 4) << 32 | u64::from(low)
    }

    /// What [`to_bits`](Self::to_bits) was given, if it could have made these.
    pub fn from_bits(bits: u64) -> Option<Self> {
        // The sign is extended, since the ids of parts and of refusals have the highest indices.
        let index = ((bits >> 28) as i32 >> 4).cast_unsigned();
        let (generation, hash) = (bits as u32, bits as u32);
        let target = |aim| Self::Target(Target { aim, layer: None });
        Some(match (bits >> 60, index) {
            _ if bits == ALL => target(Aim::All),
            (INSTANCE, _) => Self::Instance(InstanceId { index, generation }),
            (EMITTER, _) => Self::Emitter(EmitterId { index, generation }),
            (SOUND, 0) => target(Aim::Sound(Key { hash, kind: None })),
            (SOUND, _) => {
                let kind = Some(*SoundKind::ALL.get(index as usize - 1)?);
                target(Aim::Sound(Key { hash, kind }))
            }
            (GROUP, 0) => target(Aim::Group(hash)),
            (BUS, 0) => target(Aim::Bus(hash)),
            (BANK, _) => Self::Bank(BankId(bits << 4 >> 4)),
            _ => return None,
        })
    }
}

/// The emitter that [`Engine::listener`] gives.
pub const LISTENER: EmitterId = EmitterId::LISTENER;

#[test]
fn every_kind_of_id_comes_back_from_its_integer() {
    let ids = [
        Id::Instance(InstanceId::of_part(u64::MAX)),
        Id::Instance(InstanceId {
            index: 1_052_671,
            generation: 0,
        }),
        Id::Emitter(EmitterId::LISTENER),
        Id::Emitter(EmitterId::NONE),
        Id::Bank(BankId(1 << 40)),
        Id::Target("wind".into()),
        Id::Target("music:wind".into()),
        Id::Target(Target::group("wind")),
        Id::Target(Target::bus("wind")),
        Id::Target(Target::ALL),
    ];
    for id in ids {
        assert_eq!(Id::from_bits(id.to_bits()), Some(id));
    }
    assert_eq!(Id::from_bits(0), None);
}
