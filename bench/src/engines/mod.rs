//! The engines. A peer is a file here and a line in [`all`].
//!
//! | Module | Engine |
//! |---|---|
//! | `clangor` | Clangor, on each instruction set |
//! | `openal` | OpenAL Soft, loaded at run time |
//! | `kira` | Kira |

pub mod clangor;
mod kira;
mod openal;

use anyhow::Result;

use crate::contestant::Contestant;

/// Every contestant, in the order of the table's rows.
pub fn all(portable: bool) -> Result<Vec<Contestant>> {
    let mut all = clangor::contestants(portable);
    all.extend(openal::contestants()?);
    all.push(kira::contestant());
    Ok(all)
}

/// The version of a crate that is built in.
fn locked_version(name: &str) -> String {
    include_str!("../../Cargo.lock")
        .split_once(&format!("name = \"{name}\""))
        .and_then(|(_, rest)| rest.split('"').nth(1))
        .expect("the lock file lists every dependency")
        .into()
}
