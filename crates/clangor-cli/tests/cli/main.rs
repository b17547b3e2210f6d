//! Runs the `clangor` program as a user would, and measures what it writes.
//!
//! | Module | Covers |
//! |---|---|
//! | `desk` | The fixture: a scratch folder with a small project in it |
//! | `calls` | Wrong calls, unknown names and closed pipes |
//! | `survey` | `check` and `list` |
//! | `render` | What is in a rendered file and its trace |
//! | `errors` | Which problems stop a render, and why a sound is silent |
//! | `output` | Files that appear whole or not at all |
//! | `demo` | `demo -o` and `init` |
//! | `live` | `play` and `demo`, with and without a sound server |
//! | `real_game` | A scene made of the sounds of Chromium B.S.U. |

mod calls;
mod demo;
mod desk;
mod errors;
#[cfg(target_os = "linux")]
mod live;
#[cfg(unix)]
mod output;
#[cfg(target_os = "linux")]
mod real_game;
mod render;
mod survey;
