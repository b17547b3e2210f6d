//! Which objects are loaded before which, as far as the configs' sequences say.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::Config;

/// The most definitions of one name that are compared with anything, which keeps time linear.
pub(super) const MOST_COMPARED: usize = 64;

/// Where an object is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// The index of its config.
    pub config: usize,
    /// How many objects come before it there.
    pub rank: usize,
}

/// How one config stands to another, in the sequences that hold both.
#[derive(Clone, Copy, Default)]
struct Standing {
    is_ever_earlier: bool,
    is_ever_later: bool,
}

pub(super) struct Order {
    /// Each config's position in each sequence.
    positions: Vec<BTreeMap<u32, u32>>,
    standings: RefCell<HashMap<(usize, usize), Standing>>,
}

impl Order {
    pub fn of(configs: &[&Config]) -> Self {
        Self {
            positions: configs.iter().map(|config| config.places.clone()).collect(),
            standings: RefCell::default(),
        }
    }

    /// Whether `object` is not yet loaded when `user` is, in their file or in any sequence.
    pub fn is_too_late(&self, object: Place, user: Place) -> bool {
        match object.config == user.config {
            true => object.rank >= user.rank,
            false => self.standing(object.config, user.config).is_ever_later,
        }
    }

    /// Whether two objects can be loaded together. Configs that are in no sequence are taken to be.
    pub fn can_meet(&self, a: Place, b: Place) -> bool {
        let is_unordered = |place: Place| self.positions[place.config].is_empty();
        if a.config == b.config || (is_unordered(a) && is_unordered(b)) {
            return true;
        }
        let standing = self.standing(a.config, b.config);
        standing.is_ever_earlier || standing.is_ever_later
    }

    fn standing(&self, config: usize, other: usize) -> Standing {
        let mut standings = self.standings.borrow_mut();
        *standings.entry((config, other)).or_insert_with(|| {
            let (ours, theirs) = (&self.positions[config], &self.positions[other]);
            let fewer = if ours.len() < theirs.len() {
                ours
            } else {
                theirs
            };
            let mut standing = Standing::default();
            for sequence in fewer.keys() {
                if let (Some(ours), Some(theirs)) = (ours.get(sequence), theirs.get(sequence)) {
                    standing.is_ever_earlier |= ours < theirs;
                    standing.is_ever_later |= ours > theirs;
                }
            }
            standing
        })
    }
}
