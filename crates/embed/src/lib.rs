//! `cargo install` installs programs alone, so the command carries the C library inside it.
//!
//! Stable cargo builds a `cdylib` dependency but does not say where it is. The compiler's own search path does.

use std::path::Path;

use proc_macro::TokenStream;

/// The bytes of a dependency's output, given its file name. They are empty where nothing is linked, as in `cargo check`.
#[proc_macro]
pub fn dependency_bytes(name: TokenStream) -> TokenStream {
    let (name, arguments) = (name.to_string(), std::env::args().collect::<Vec<_>>());
    let folders = arguments.iter().filter_map(|argument| argument.strip_prefix("dependency="));
    let mut paths = folders.map(|folder| Path::new(folder).join(name.trim_matches('"')));
    let links = arguments.iter().any(|argument| argument.starts_with("--emit=") && argument.contains("link"));
    let code = match paths.find(|path| path.is_file()) {
        _ if !links => "&[]".to_owned(),
        Some(path) => format!("include_bytes!({path:?})"),
        None => format!("compile_error!(concat!({name}, \" is not among the dependencies' outputs\"))"),
    };
    code.parse().expect("the code is well formed")
}
