//! Runs the `clangor` program as a user would, and measures what it writes.
//!
//! | Module | Covers |
//! |---|---|
//! | `desk` | The fixture: a scratch folder with a small project in it |
//! | `bink` | Another fixture: a Bink file with three tracks |
//! | `calls` | Wrong calls and unknown names |
//! | `survey` | `check` and `list` |
//! | `render` | What is in a rendered file and its trace |
//! | `loudness` | The peak and loudness that a render reports |
//! | `plot`, `picture` | `--plot`, and a fixture that reads its pixels |
//! | `diff`, `moments` | That command, on the sounds of Chromium B.S.U. |
//! | `layouts` | Which channel is which speaker |
//! | `streams` | Streams and playlists |
//! | `kinds` | Layered and parameterized sounds and switches, and how every kind is listed |
//! | `languages` | `--language` |
//! | `convert`, `extract` | Those commands |
//! | `munged` | Battlefront's munged files and `.req`s |
//! | `soundfont` | `extract` on SoundFonts |
//! | `conformance` | `midi`, against the SoundFont standard and FluidSynth |
//! | `midi` | That command, and patches and messages in scenes |
//! | `audit`, `replay`, `build` | Those commands |
//! | `errors` | Which problems stop a render, and why a sound is silent |
//! | `output` | Files that appear whole or not at all, whatever goes wrong |
//! | `demo` | `demo -o` and `init` |
//! | `limits` | Input that is past a limit, under a cap on memory and time |
//! | `saved` | Configs and lists as people really save them |
//! | `manual` | The examples in the documentation |
//! | `live` | `play` and `demo`, with and without a sound server |
//! | `real_game` | A scene made of the sounds of Chromium B.S.U. |

mod audit;
mod bink;
mod build;
mod calls;
mod conformance;
mod convert;
mod demo;
mod desk;
#[cfg(target_os = "linux")]
mod diff;
mod errors;
mod extract;
mod kinds;
mod languages;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod live;
mod loudness;
#[cfg(target_os = "linux")]
mod manual;
mod midi;
#[cfg(target_os = "linux")]
mod moments;
mod munged;
#[cfg(unix)]
mod output;
mod picture;
mod plot;
#[cfg(target_os = "linux")]
mod real_game;
mod render;
mod replay;
mod saved;
mod soundfont;
mod streams;
mod survey;
