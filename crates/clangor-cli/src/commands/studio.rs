//! `clangor studio`: a page on which to hear, inspect and mix a project or a running game.

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use clangor::Event;
use clangor::tools::studio::{Host, find};
use clap::Args;

use crate::arguments::{Mixing, NameLists, Rules, Source, Speakers};
use crate::failure::{Failure, Result};
use crate::project::Project;
use crate::{console, rehearsal};

const USUAL_PORT: &str = "7440";
/// The time between updates, which is how long a click on the page may wait.
const FRAME: Duration = Duration::from_millis(8);

#[derive(Args)]
#[command(mut_arg("seconds", |it| it.hide(true)), mut_arg("trace", |it| it.hide(true)))]
pub struct Studio {
    /// Folders, configs, .req files and munged files (or 'file.lvl;level'), which load in this order
    #[arg(value_name = "PATH", required_unless_present = "attach")]
    sources: Vec<PathBuf>,
    /// Opens the page of a running game that has called `open_studio`, in place of a project
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = USUAL_PORT)]
    #[arg(conflicts_with_all = ["sources", "port", "in_browser", "Speakers", "Rules", "NameLists", "Mixing"])]
    attach: Option<u16>,
    /// The port to serve the page on; if it is 0 or in use, the system chooses
    #[arg(long, default_value = USUAL_PORT)]
    port: u16,
    /// Plays through the page, even if there is a sound device
    #[arg(long, conflicts_with = "device")]
    in_browser: bool,
    /// Prints the page's address, and starts no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    speakers: Speakers,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    names: NameLists,
    #[command(flatten)]
    mixing: Mixing,
}

pub fn run(arguments: &Studio) -> Result {
    if let Some(port) = arguments.attach {
        let help = "a game opts in with the `studio` feature and `Engine::open_studio`, which returns its port";
        let address = find(port).map_err(|error| Failure::from(error).with_help(help))?;
        return announce(address, arguments);
    }
    if arguments.mixing.seconds.is_some() || arguments.mixing.trace.is_some() {
        let message = "`--seconds` and `--trace` are for `render` and `play`";
        return Err(Failure::wrong_call(message).with_help("the page has a log of its own"));
    }
    let mut host = open(arguments)?;
    announce(host.address, arguments)?;
    console::say("Press Ctrl-C to close the studio.");
    loop {
        host.engine.update();
        while let Some(event) = host.engine.next_event() {
            match event {
                Event::Reloaded(reload) => rehearsal::announce(&reload),
                Event::StreamProblem(problem) => console::warning(problem),
                _ => {}
            }
        }
        thread::sleep(FRAME);
    }
}

fn open(arguments: &Studio) -> Result<Host> {
    let Studio { port, rules, .. } = arguments;
    let source = Source {
        paths: arguments.sources.clone(),
        rules: Rules {
            profile: rules.profile.clone(),
            platform: rules.platform,
            language: rules.language.clone(),
        },
        names: NameLists {
            paths: arguments.names.paths.clone(),
        },
    };
    let project = Project::watch(&source, None)?;
    project.mention_problems(&[]);
    let mut settings = arguments.mixing.settings(project.profile.name.text())?;
    if let Some(name) = &arguments.speakers.device {
        settings = settings.device(name);
    }
    let title = title(&arguments.sources);
    let host = Host::new(project.bank, settings, &title, *port, !arguments.in_browser)?;
    if let Some(absence) = host.device_absence() {
        console::note(format_args!(
            "playing through the page, since there is no sound device: {absence}"
        ));
    }
    if ![0, host.address.port()].contains(port) {
        console::note(format_args!("port {port} is in use, so this is another"));
    }
    Ok(host)
}

/// The name of the last path, which is the most particular.
fn title(paths: &[PathBuf]) -> String {
    let path = paths
        .last()
        .map(|it| it.canonicalize().unwrap_or_else(|_| it.clone()));
    let name = path.as_deref().and_then(|path| path.file_name());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Prints the page's address and, for a user at a terminal, opens it.
fn announce(address: SocketAddr, arguments: &Studio) -> Result {
    let url = format!("http://{address}/");
    console::result(|out| writeln!(out, "{url}"))?;
    if !arguments.no_open && io::stdout().is_terminal() && open_in_browser(&url).is_err() {
        console::note("no browser could be started; open that address in one");
    }
    Ok(())
}

fn open_in_browser(url: &str) -> io::Result<()> {
    let opener = match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    };
    let mut command = Command::new(opener);
    command.arg(url).stdin(Stdio::null());
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // An opener may last as long as the browser does.
    thread::spawn(move || child.wait());
    Ok(())
}
