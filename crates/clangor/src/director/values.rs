//! Named values. Each owner has a linked list, and all the lists share one pool.

use super::Director;
use super::glide::Glide;
use crate::channel::Anchor;
use crate::pool::Pool;
use crate::value::{Datum, Owner};

/// One owner's values: one more than the index of the first node, or 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct List(u32);

impl List {
    fn from(node: usize) -> Self {
        Self(node as u32 + 1)
    }

    fn first(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

#[derive(Clone, Copy)]
enum Stored {
    Number(Glide),
    Word(u32),
    Vector([f32; 3]),
}

impl Stored {
    #[inline]
    fn at(self, frame: u64) -> Datum {
        match self {
            Self::Number(glide) => Datum::Number(glide.at(frame)),
            Self::Word(word) => Datum::Word(word),
            Self::Vector(vector) => Datum::Vector(vector),
        }
    }
}

struct Node {
    name: u32,
    value: Stored,
    next: List,
}

/// The engine sees to it that there is a node for every command that it sends, less those that are done.
pub(crate) struct ValuePool {
    nodes: Vec<Node>,
    free: List,
    /// Commands that have been run, less the nodes in use.
    pub(super) done: u64,
    global: List,
    /// For the play that is about to be launched.
    pub(super) staged: List,
    /// Voices that follow global values should take until this frame to follow a jump in one.
    pub(super) arrival: u64,
}

impl ValuePool {
    pub fn new(capacity: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(capacity),
            free: List(0),
            done: 0,
            global: List(0),
            staged: List(0),
            arrival: 0,
        }
    }

    fn find(&self, list: List, name: u32) -> Option<usize> {
        let mut nodes = std::iter::successors(list.first(), |&node| self.nodes[node].next.first());
        nodes.find(|&node| self.nodes[node].name == name)
    }

    fn get(&self, list: List, name: u32, frame: u64) -> Option<Datum> {
        Some(self.nodes[self.find(list, name)?].value.at(frame))
    }

    /// The names and values in a list, or else the global ones.
    #[cfg(feature = "studio")]
    pub(super) fn all(&self, list: Option<List>, frame: u64) -> impl Iterator<Item = (u32, Datum)> {
        let node = |list: List| list.first().map(|node| &self.nodes[node]);
        std::iter::successors(node(list.unwrap_or(self.global)), move |it| node(it.next))
            .map(move |node| (node.name, node.value.at(frame)))
    }

    pub(super) fn global(&self, name: u32, frame: u64) -> Option<Datum> {
        self.get(self.global, name, frame)
    }

    fn set(&mut self, list: &mut List, name: u32, datum: Datum, frame: u64, frames: u32) {
        let value = match datum {
            Datum::Number(number) => Stored::Number(Glide::steady(number)),
            Datum::Word(word) => Stored::Word(word),
            Datum::Vector(vector) => Stored::Vector(vector),
        };
        let Some(node) = self.find(*list, name) else {
            return self.prepend(
                list,
                Node {
                    name,
                    value,
                    next: *list,
                },
            );
        };
        match (&mut self.nodes[node].value, datum) {
            (Stored::Number(glide), Datum::Number(number)) if frames > 0 => {
                glide.head_for(number, frame, frames)
            }
            (old, _) => *old = value,
        }
    }

    fn prepend(&mut self, list: &mut List, node: Node) {
        if let Some(free) = self.free.first() {
            self.free = std::mem::replace(&mut self.nodes[free], node).next;
            *list = List::from(free);
        } else {
            *list = List::from(self.nodes.len());
            self.nodes.push(node);
        }
        self.done -= 1;
    }

    fn unset(&mut self, list: &mut List, name: u32) {
        if let Some((node, first)) = self.find(*list, name).zip(list.first()) {
            let Node { name, value, .. } = self.nodes[first];
            (self.nodes[node].name, self.nodes[node].value) = (name, value);
            self.free_first(list);
        }
    }

    fn free_first(&mut self, list: &mut List) -> Option<()> {
        let first = list.first()?;
        *list = std::mem::replace(&mut self.nodes[first].next, self.free);
        self.free = List::from(first);
        self.done += 1;
        Some(())
    }

    pub(super) fn free(&mut self, mut list: List) {
        while self.free_first(&mut list).is_some() {}
    }
}

impl Pool for ValuePool {
    fn move_into(&mut self, larger: &mut Self) {
        larger.nodes.append(&mut self.nodes);
        (larger.free, larger.done, larger.arrival) = (self.free, self.done, self.arrival);
        (larger.global, larger.staged) = (self.global, self.staged);
    }
}

impl Director {
    pub(super) fn set_value(
        &mut self,
        owner: Owner,
        name: u32,
        datum: Option<Datum>,
        frame: u64,
        over: Option<u32>,
    ) {
        self.values.done += 1;
        let settling = self.settling(frame);
        let Some((&mut mut list, _)) = self.list_of(owner) else {
            return;
        };
        match datum {
            Some(datum) => self
                .values
                .set(&mut list, name, datum, frame, over.unwrap_or(0)),
            None => self.values.unset(&mut list, name),
        }
        if let Some((owners, arrival)) = self.list_of(owner) {
            *owners = list;
            if let Some(arrival) = arrival.filter(|_| over.is_none()) {
                *arrival = settling;
            }
        }
        if owner == Owner::Global {
            self.buses.is_stale = true;
        }
        if self.plan.has_watchers {
            self.stir_watchers(owner, name, frame, frame + u64::from(over.unwrap_or(0)));
        }
    }

    /// An owner's values, and the frame by which voices should have followed them.
    fn list_of(&mut self, owner: Owner) -> Option<(&mut List, Option<&mut u64>)> {
        Some(match owner {
            Owner::Global => (&mut self.values.global, Some(&mut self.values.arrival)),
            Owner::NextPlay => (&mut self.values.staged, None),
            Owner::Emitter(emitter) => {
                let aspect = self.bodies.aspect_mut(emitter)?;
                (&mut aspect.values, Some(&mut aspect.arrival))
            }
            Owner::Instance(id) => {
                let index = self.instances.find(id)?;
                let instance = &mut self.instances[index];
                (&mut instance.values, Some(&mut instance.arrival))
            }
        })
    }

    /// A value as an instance sees it on `frame`.
    pub(super) fn value(&self, index: u32, name: u32, frame: u64) -> Option<Datum> {
        let root = self.instances.root(index);
        let emitter = || match root.anchor {
            Anchor::Emitter(emitter) => {
                self.values
                    .get(self.bodies.aspect(emitter).values, name, frame)
            }
            Anchor::Nowhere | Anchor::Point(_) => None,
        };
        (self.values.get(root.values, name, frame))
            .or_else(emitter)
            .or_else(|| self.values.global(name, frame))
    }
}
