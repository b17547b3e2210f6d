//! Where the server listens.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The sockets to try, in order; at least one. `variable` reads the environment.
///
/// A server that is named, by the caller or by `PULSE_SERVER`, is the only one tried.
pub fn sockets(
    server: Option<&str>,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Result<Vec<PathBuf>, String> {
    let variable = |name| variable(name).filter(|value| !value.is_empty());
    let from_environment = variable("PULSE_SERVER").map(|list| list.to_string_lossy().into_owned());
    if let Some(list) = server.or(from_environment.as_deref()) {
        let paths: Vec<_> = list.split_whitespace().filter_map(local_socket).collect();
        if paths.is_empty() {
            return Err(format!(
                "`{list}` is not a local sound server, such as `unix:/path`"
            ));
        }
        return Ok(paths);
    }
    let own = variable("PULSE_RUNTIME_PATH").map(|folder| Path::new(&folder).join("native"));
    let user = variable("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("pulse/native"));
    let system = PathBuf::from("/run/pulse/native");
    Ok(own.or(user).into_iter().chain([system]).collect())
}

/// The path in `unix:/path` or `/path`. Either may follow a machine's id in braces.
fn local_socket(entry: &str) -> Option<PathBuf> {
    let entry = match entry.strip_prefix('{') {
        Some(rest) => rest.split_once('}')?.1,
        None => entry,
    };
    let bare = entry.starts_with('/').then_some(entry);
    entry.strip_prefix("unix:").or(bare).map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(server: Option<&str>, environment: &[(&str, &str)]) -> Result<String, String> {
        let variable =
            |name: &str| Some(environment.iter().find(|(key, _)| *key == name)?.1.into());
        let paths = sockets(server, variable)?;
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        Ok(paths.join(" "))
    }

    #[test]
    fn a_named_server_is_the_only_one_tried() {
        let environment = [
            ("PULSE_SERVER", "{id}unix:/a tcp:b /c"),
            ("XDG_RUNTIME_DIR", "/d"),
        ];
        assert_eq!(found(Some("unix:/mine"), &environment).unwrap(), "/mine");
        assert_eq!(found(None, &environment).unwrap(), "/a /c");
    }

    #[test]
    fn the_users_server_comes_before_the_systems() {
        let user = [("PULSE_SERVER", ""), ("XDG_RUNTIME_DIR", "/u")];
        assert_eq!(
            found(None, &user).unwrap(),
            "/u/pulse/native /run/pulse/native"
        );
        let own = [("PULSE_RUNTIME_PATH", "/p"), ("XDG_RUNTIME_DIR", "/u")];
        assert_eq!(found(None, &own).unwrap(), "/p/native /run/pulse/native");
    }

    #[test]
    fn a_network_address_is_refused_by_name() {
        let error = found(Some("tcp:studio"), &[]).unwrap_err();
        assert!(error.contains("`tcp:studio` is not a local"), "{error}");
    }
}
