//! Calls that change what the engine is linked from: its banks and its profile.

use std::sync::Arc;

use super::{Engine, handles_for};
use crate::bank::Resolved;
use crate::director::Instances;
use crate::plan::Plan;
use crate::{Bank, BankId, Error};

/// In the order in which they were given. The one that the engine was opened with is first, and is never removed.
pub(super) struct Banks {
    pub list: Vec<Held>,
    last_id: u64,
}

pub(super) struct Held {
    id: BankId,
    pub bank: Bank,
    #[cfg(feature = "watch")]
    pub reloading: Option<super::reloading::Reloading>,
}

impl Banks {
    pub fn new(first: Bank) -> Self {
        let mut banks = Self {
            list: Vec::new(),
            last_id: 0,
        };
        banks.push(first);
        banks
    }

    fn push(&mut self, bank: Bank) -> BankId {
        self.last_id += 1;
        let id = BankId(self.last_id);
        self.list.push(Held {
            id,
            bank,
            #[cfg(feature = "watch")]
            reloading: None,
        });
        id
    }

    fn find(&self, id: BankId) -> Result<usize, Error> {
        let found = self.list.iter().skip(1).position(|held| held.id == id);
        found
            .map(|at| at + 1)
            .ok_or_else(|| Error::new("that bank has been removed, or was never added"))
    }

    /// All of them as one, with `bank` in place of whatever is `at`.
    pub fn with(&self, at: usize, bank: Option<&Bank>) -> Bank {
        let banks = || self.list.iter().map(|held| &held.bank);
        Bank::joined(banks().take(at).chain(bank).chain(banks().skip(at + 1)))
    }
}

/// Each of these takes effect at the next update, before that update's other calls. Playing sounds keep their place and
/// glide to their new values, and those that are no longer defined fade out.
///
/// They link every bank again, on the calling thread, in a few milliseconds for each thousand definitions.
impl Engine {
    /// Adds a bank, such as a level's, to those that the engine has.
    ///
    /// Its sounds may inherit from, play on the buses of, and be layers of those in any other. Where two banks define one
    /// name, the earlier one's is used, and [`diagnostics`](Self::diagnostics) says so.
    ///
    /// ```no_run
    /// # use clangor::{Bank, Engine, Settings};
    /// let mut audio = Engine::open(Bank::load("common.bank")?, Settings::default())?;
    /// let level = audio.add_bank(Bank::load("harbour.bank")?)?;
    /// audio.play("gulls");
    /// // When the level ends:
    /// audio.remove_bank(level)?;
    /// # Ok::<(), clangor::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the bank is watched, and the thread for that cannot be started. It is then not added.
    pub fn add_bank(&mut self, bank: Bank) -> Result<BankId, Error> {
        let at = self.banks.list.len();
        self.link_with(at, Some(&bank))?;
        let id = self.banks.push(bank);
        self.watch_bank(at)
            .map(|()| id)
            .inspect_err(|_| _ = self.remove_bank(id))
    }

    /// Removes a bank that was added. Its audio is freed by an [`update`](Self::update), once its sounds have faded.
    ///
    /// # Errors
    /// If it has been removed already, or defines the profile in use. Nothing is changed.
    pub fn remove_bank(&mut self, id: BankId) -> Result<(), Error> {
        let at = self.banks.find(id)?;
        self.link_with(at, None)?;
        self.banks.list.remove(at);
        self.tell_watchers();
        Ok(())
    }

    /// Puts a bank in the place of one that was added, under the same id.
    ///
    /// # Errors
    /// If that one has been removed, or the profile in use would be lost. Nothing is changed.
    pub fn replace_bank(&mut self, id: BankId, bank: Bank) -> Result<(), Error> {
        self.put_bank(self.banks.find(id)?, bank)
    }

    /// Replaces the bank that the engine was opened with.
    ///
    /// # Errors
    /// If the profile in use would be lost. Nothing is changed.
    pub fn set_bank(&mut self, bank: Bank) -> Result<(), Error> {
        self.put_bank(0, bank)
    }

    /// Switches profile. Only the mixing changes: banks keep the loader rules of the profile that the engine was opened
    /// with.
    ///
    /// # Errors
    /// If there is no such profile. Nothing is changed.
    pub fn set_profile(&mut self, name: &str) -> Result<(), Error> {
        self.relink(self.bank.clone(), self.bank.resolve(&self.linked_as), name)
    }

    /// The name of the profile that mixes.
    pub fn profile(&self) -> &str {
        self.plan.profile.name.text()
    }

    fn put_bank(&mut self, at: usize, bank: Bank) -> Result<(), Error> {
        self.link_with(at, Some(&bank))?;
        self.banks.list[at].bank = bank;
        self.watch_bank(at)
    }

    fn link_with(&mut self, at: usize, bank: Option<&Bank>) -> Result<(), Error> {
        let all = self.banks.with(at, bank);
        let (resolved, profile) = (all.resolve(&self.linked_as), self.plan.profile.name.clone());
        self.relink(all, resolved, profile.text())
    }

    /// `bank` is all of them as one, and `profile` is the one that mixes.
    pub(super) fn relink(
        &mut self,
        bank: Bank,
        resolved: Resolved,
        profile: &str,
    ) -> Result<(), Error> {
        let settings = self.settings.clone().profile(profile);
        let (plan, diagnostics) = Plan::link(
            resolved,
            &settings,
            &self.linked_as,
            Some(&self.plan),
            &mut self.ledger,
        )?;
        if handles_for(&plan) > self.handles.capacity() {
            self.outbox.open.growth.instances =
                Some(Instances::new(self.handles.grow(handles_for(&plan))));
        }
        self.inbox.learn_names(&plan);
        (self.bank, self.settings, self.plan, self.diagnostics) =
            (bank, settings, Arc::new(plan), diagnostics);
        self.record_link();
        Ok(())
    }

    #[cfg(not(feature = "watch"))]
    pub(super) fn watch_bank(&mut self, _: usize) -> Result<(), Error> {
        Ok(())
    }

    #[cfg(not(feature = "watch"))]
    fn tell_watchers(&self) {}
}
