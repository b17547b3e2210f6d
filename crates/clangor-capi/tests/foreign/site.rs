//! A scratch folder in which to build and run programs against the installed library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use clangor_testkit::pulse::Server;
use tempfile::TempDir;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");
pub const RATE: u32 = 48_000;
pub const STRICT: &str = "-Wall -Wextra -pedantic -Werror";
pub const VALGRIND: &str = "valgrind -q --error-exitcode=9 --leak-check=full --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect";

/// What Cargo built for this test, installed and then moved.
pub static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let [first, moved] =
        ["c-first", "c-prefix"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    _ = fs::remove_dir_all(&moved);
    let mut install = Command::new(format!("{CRATE}/../../scripts/install-c"));
    install
        .arg("--prefix")
        .arg(&first)
        .args(["--all-features", "--from"]);
    succeed(install.arg(env::current_exe().unwrap().parent().unwrap()));
    fs::rename(first, &moved).unwrap();
    moved
});

/// Returns what it printed.
#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    let arguments = Vec::from_iter(command.get_args());
    assert!(
        output.status.success(),
        "{arguments:?}: {}\n{out}{errors}",
        output.status
    );
    out
}

/// Programs here know only this sound server, which is not running until it is started.
pub struct Site {
    folder: TempDir,
    pub server: Server,
}

impl Site {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            server: Server::stopped(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs a shell script that has `$PREFIX` and `$CRATE`, and returns what it printed.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let mut shell = self.server.command("sh");
        shell.args(["-ec", script]).current_dir(self.folder.path());
        shell.env("PREFIX", &*PREFIX).env("CRATE", CRATE);
        shell.env("PKG_CONFIG_PATH", PREFIX.join("lib/pkgconfig"));
        succeed(shell.env_remove("LD_LIBRARY_PATH"))
    }

    /// Builds `./program` as C99, against the shared library and any other packages.
    #[track_caller]
    pub fn compile(&self, source: &str, packages: &str) {
        self.run(&format!(
            r#"cc -std=c99 -g {STRICT} "{source}" -I"$CRATE/tests/c" -o program -lm -pthread \
                $(pkg-config --cflags --libs clangor {packages}) -Wl,-rpath,"$PREFIX/lib""#
        ));
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, error: f64) {
    assert!(
        (value - expected).abs() <= error,
        "{value} is not {expected}"
    );
}
