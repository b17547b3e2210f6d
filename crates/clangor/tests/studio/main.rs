//! The studio's server, from a game's side and from a page's. The page itself is tested in a browser, from the
//! repository's `studio` folder.
//!
//! | Module | Covers |
//! |---|---|
//! | `rig` | The fixture: an offline game, and a stand-in for its page |
//! | `door` | Who is let in, and what is served |
//! | `isolation` | What looking, stalling and closing do to the game and its audio |
//! | `reports` | What a page is told |
//! | `actions` | What a page can do, measured in the audio |
//! | `capture` | That all of it can be replayed |

mod actions;
mod capture;
mod door;
mod isolation;
mod reports;
mod rig;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
