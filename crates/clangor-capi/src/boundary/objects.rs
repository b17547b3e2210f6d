//! The table of everything that the caller must destroy.
//!
//! Slots are never freed, so any integer can be looked up safely. A call claims its object's slot with one exchange,
//! and fails if another call has it. So using a handle never allocates, locks or waits.

use std::any::Any;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Answer, Failure};
use crate::results::*;

// From the top, a handle has four bits that no id has, a generation of 40 bits and an index of 20.
const TAG: u64 = 7 << 60;
const INDEX_BITS: u32 = 20;
const INDICES: u64 = (1 << INDEX_BITS) - 1;
const GENERATIONS: u64 = (1 << 40) - 1;
const PAGE: usize = 256;
// In a slot's state, these take the place of the tag.
const BUSY: u64 = 8 << 60;
const BROKEN: u64 = 9 << 60;

/// Something that a [`Handle`] can stand for.
pub trait Object: Any + Send {
    /// What the header calls a parameter of this kind.
    const NAME: &'static str;
}

#[derive(Default)]
struct Slot {
    /// The handle of its object, or that with another tag, or 0.
    state: AtomicU64,
    object: UnsafeCell<Option<Box<dyn Any + Send>>>,
}

// SAFETY: the object is touched only by whoever made the state `BUSY`, or took the slot from the free list.
unsafe impl Sync for Slot {}

struct Vacancies {
    free: Vec<usize>,
    used: usize,
    generation: u64,
}

static PAGES: [OnceLock<Box<[Slot]>>; (1 << INDEX_BITS) / PAGE] = [const { OnceLock::new() }; _];
static VACANCIES: Mutex<Vacancies> = Mutex::new(Vacancies {
    free: Vec::new(),
    used: 0,
    generation: 0,
});

const fn retag(handle: u64, tag: u64) -> u64 {
    handle << 4 >> 4 | tag
}

/// The sole right to a slot. Unless it is told otherwise, it leaves the object broken, as after a panic.
struct Claim {
    slot: &'static Slot,
    leaves: u64,
}

impl Claim {
    /// Takes the slot if its state is `handle` with this tag.
    fn new(handle: u64, tag: u64, name: &'static str) -> Answer<Self> {
        let failure = |code, complaint| Failure::of(code, name, complaint);
        let stale = || {
            failure(
                CLANGOR_ERROR_HANDLE,
                "is 0, has been destroyed or was never made",
            )
        };
        let index = (handle & INDICES) as usize;
        let page = PAGES[index / PAGE]
            .get()
            .filter(|_| retag(handle, TAG) == handle);
        let slot = &page.ok_or_else(stale)?[index % PAGE];
        let (busy, broken) = (retag(handle, BUSY), retag(handle, BROKEN));
        match slot
            .state
            .compare_exchange(retag(handle, tag), busy, Acquire, Relaxed)
        {
            Ok(_) => Ok(Self {
                slot,
                leaves: broken,
            }),
            Err(state) if state == busy => {
                Err(failure(CLANGOR_ERROR_BUSY, "is in use by another call"))
            }
            Err(state) if state == broken => Err(failure(
                CLANGOR_ERROR_PANIC,
                "met a bug in an earlier call, and can only be destroyed",
            )),
            Err(_) => Err(stale()),
        }
    }

    fn object(&mut self) -> &mut Option<Box<dyn Any + Send>> {
        // SAFETY: this claim made the state `BUSY`, so there is no other.
        unsafe { &mut *self.slot.object.get() }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.slot.state.store(self.leaves, Release);
    }
}

/// Any integer that the caller says is a `T`.
#[repr(transparent)]
pub struct Handle<T>(u64, PhantomData<T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Object> Handle<T> {
    pub fn new(object: T) -> Answer<Self> {
        let (object, mut vacancies) = (
            Box::new(object),
            VACANCIES.lock().unwrap_or_else(PoisonError::into_inner),
        );
        let index = vacancies.free.pop().unwrap_or(vacancies.used);
        let Some(page) = PAGES.get(index / PAGE) else {
            return Err(Failure::of(
                CLANGOR_ERROR_FAILED,
                "",
                "a million objects have been made and not destroyed",
            ));
        };
        vacancies.used = vacancies.used.max(index + 1);
        vacancies.generation = (vacancies.generation + 1) & GENERATIONS;
        let handle = TAG | vacancies.generation << INDEX_BITS | index as u64;
        let slot = &page.get_or_init(|| (0..PAGE).map(|_| Slot::default()).collect())[index % PAGE];
        // SAFETY: the slot was free, so its state is 0 and no claim on it can succeed.
        unsafe { *slot.object.get() = Some(object) };
        slot.state.store(handle, Release);
        Ok(Self(handle, PhantomData))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn with<R>(self, body: impl FnOnce(&mut T) -> Answer<R>) -> Answer<R> {
        let mut claim = Claim::new(self.0, TAG, T::NAME)?;
        let answer = match claim.object().as_mut().and_then(|it| it.downcast_mut()) {
            Some(object) => body(object),
            None => Err(Failure::of(
                CLANGOR_ERROR_HANDLE,
                T::NAME,
                "is a handle of another kind",
            )),
        };
        claim.leaves = self.0;
        answer
    }
}

pub fn destroy(handle: u64) -> Answer {
    let mut claim = match Claim::new(handle, TAG, "object") {
        Err(failure) if failure.code == CLANGOR_ERROR_PANIC => Claim::new(handle, BROKEN, "object"),
        claim => claim,
    }?;
    let object = claim.object().take();
    claim.leaves = 0;
    drop(claim);
    let index = (handle & INDICES) as usize;
    VACANCIES
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .free
        .push(index);
    // Last, since it may wait for a thread or call the game back.
    drop(object);
    Ok(())
}
