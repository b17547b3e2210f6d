//! Rust's types, as C writes them. Any that is not known here is a panic.

fn inside<'a>(rust: &'a str, start: &str, end: &str) -> Option<&'a str> {
    rust.strip_prefix(start)?.strip_suffix(end)
}

/// Declares `name`, which may be any declarator, to have a type.
pub fn declare(rust: &str, name: &str) -> String {
    let pointer = |to: &str| match to.starts_with('[') {
        true => declare(to, name),
        false => declare(to, &format!("*{name}")),
    };
    if rust == "In<Text>" {
        return format!("const char *const *{name}");
    } else if let Some(to) = inside(rust, "In<", ">") {
        return format!("const {}", pointer(to));
    } else if let Some(to) = inside(rust, "Out<", ">").or(rust.strip_prefix("*mut ")) {
        return pointer(to);
    } else if let Some((of, count)) = inside(rust, "[", "]").and_then(|it| it.split_once("; ")) {
        return declare(of, &format!("{name}[{count}]"));
    } else if let Some(signature) = inside(rust, "Option<unsafe extern \"C\" fn", ">") {
        return function(&format!("(*{name})"), signature);
    }
    match rust {
        "Text" => format!("const char *{name}"),
        "Bytes" => format!("const void *{name}"),
        "User" => format!("void *{name}"),
        "" | "c_void" => format!("void {name}"),
        "f32" => format!("float {name}"),
        "f64" => format!("double {name}"),
        "usize" => format!("size_t {name}"),
        "u8" | "u16" | "u32" | "u64" => format!("uint{}_t {name}", &rust[1..]),
        "i8" | "i16" | "i32" | "i64" => format!("int{}_t {name}", &rust[1..]),
        _ if rust.starts_with("Handle<") => format!("uint64_t {name}"),
        _ if rust.starts_with("clangor_") => format!("{rust} {name}"),
        _ => panic!("`{rust}` cannot cross to C"),
    }
}

/// The names and types in a signature such as `(a: u8, mut b: Text) -> f32`, and its result's type.
pub fn parameters(signature: &str) -> (Vec<(&str, &str)>, &str) {
    let (list, result) = signature[1..].split_once(')').unwrap();
    let list = list
        .split(',')
        .filter_map(|it| it.trim().trim_start_matches("mut ").split_once(": "));
    (
        list.collect(),
        result.trim_start_matches(" ->").trim_matches([' ', ',']),
    )
}

pub fn function(name: &str, signature: &str) -> String {
    let (list, result) = parameters(signature);
    let list = Vec::from_iter(list.iter().map(|(name, rust)| declare(rust, name))).join(", ");
    declare(
        result,
        &format!("{name}({})", if list.is_empty() { "void" } else { &list }),
    )
}
