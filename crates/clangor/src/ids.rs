//! Handles are an index and a generation, so one that has outlived its subject refers to nothing.

/// A bank that an engine has been given. See [`Engine::add_bank`](crate::Engine::add_bank).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BankId(pub(crate) u64);

/// A place in the world that sounds can follow. See [`Engine::emitter`](crate::Engine::emitter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EmitterId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl EmitterId {
    pub(crate) const LISTENER: Self = Self {
        index: 0,
        generation: 0,
    };
    /// Given out in place of an emitter that could not be made.
    pub(crate) const NONE: Self = Self {
        index: u32::MAX,
        generation: 0,
    };
}

/// One playing of a sound. It is safe to keep, and to use, after the sound has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl InstanceId {
    const PART: u32 = u32::MAX - 1;

    /// An id for an instance that the game did not ask for. No call can reach it by this.
    pub(crate) fn of_part(serial: u64) -> Self {
        Self {
            index: Self::PART,
            generation: serial as u32,
        }
    }

    /// Whether it is one of the parts that took the count of them from `counts.start` to `counts.end`.
    pub(crate) fn is_part_made_in(self, counts: std::ops::Range<u64>) -> bool {
        let later = self
            .generation
            .wrapping_sub(counts.start as u32)
            .wrapping_sub(1);
        self.index == Self::PART && u64::from(later) < counts.end - counts.start
    }
}
