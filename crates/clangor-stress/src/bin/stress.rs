//! The long runs that `scripts/fuzz` and `docs/reliability.md` use.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use clangor_stress::{soak::soak, targets};

const USAGE: &str = "\
stress soak HOURS           plays a random game, and prints a row for each hour
stress examples DIR         writes each target's examples in a folder of its name
stress try TARGET FILE...   runs a target on some files";

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["soak", hours] if let Ok(hours) = hours.parse() => print_soak(hours),
        ["examples", folder] => write_examples(Path::new(folder))?,
        ["try", target, ref files @ ..] => {
            for file in files {
                (targets::named(target).run)(&fs::read(file)?);
            }
        }
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn print_soak(hours: usize) {
    println!(
        "| Hours | Calls | Plays | Bank changes | Reloads | Heap, KiB | Loop late, frames | Sequence late, frames |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for it in soak(3600, 1).take(hours) {
        let (hours, kibibytes, [of_loop, of_sequence]) =
            (it.seconds / 3600.0, it.bytes >> 10, it.drift);
        println!(
            "| {hours:.0} | {} | {} | {} | {} | {kibibytes} | {of_loop:.2} | {of_sequence:.2} |",
            it.calls, it.plays, it.bank_changes, it.reloads
        );
    }
}

fn write_examples(root: &Path) -> io::Result<()> {
    for target in &targets::TARGETS {
        let folder = root.join(target.name);
        fs::create_dir_all(&folder)?;
        for (number, example) in (target.examples)().iter().enumerate() {
            fs::write(folder.join(format!("example-{number}")), example)?;
        }
    }
    Ok(())
}
