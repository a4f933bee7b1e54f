//! Preprocesses the library, and writes the index of its declarations and of the built-in headers.

mod headers;
mod split;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

use warpsmith_base::{Diagnostics, SourceMap, Text};
use warpsmith_preprocess::{BuiltinHeader, Files, Input, Language, preprocess, starting_interner};

use split::Declaration;

const ROOT: &str = "library/library.h";

struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Option<Text>, String> {
        match fs::read_to_string(path) {
            Ok(text) => Ok(Some(Text::copy_of(&text))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }
}

struct NoBuiltins;

impl Language for NoBuiltins {
    fn builtin_header(&self, _: &str) -> Option<BuiltinHeader> {
        None
    }

    fn has_builtin(&self, _: &str) -> bool {
        false
    }

    fn attribute_version(&self, _: &str) -> u32 {
        0
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    println!("cargo::rerun-if-changed=include");
    let mut rust = String::new();
    let declarations = read_library()?;
    write_declarations(&declarations, &mut rust)?;
    write_friends(&declarations, &mut rust)?;
    write_reduced_classes(&declarations, &mut rust)?;
    headers::write(&mut rust)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("index.rs"), rust)?)
}

fn read_library() -> Result<Vec<Declaration>, Box<dyn Error>> {
    let input = Input {
        name: ROOT,
        text: Text::copy_of(&fs::read_to_string(ROOT)?),
        prologue: Text::Static(""),
        include_folders: &[],
        looks_beside: true,
        files: &Disk,
        language: &NoBuiltins,
    };
    let mut interner = starting_interner().clone();
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let tokens = preprocess(&input, &mut interner, &mut sources, &mut diagnostics).tokens;
    let declarations = split::split(&tokens, &interner).map_err(|error| diagnostics.push(error));
    match declarations {
        Ok(declarations) if diagnostics.iter().next().is_none() => Ok(declarations),
        _ => {
            eprintln!("{}", diagnostics.render(&sources));
            Err("the library has errors".into())
        }
    }
}

fn write_declarations(declarations: &[Declaration], rust: &mut String) -> Result<(), Box<dyn Error>> {
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (id, declaration) in declarations.iter().enumerate().filter(|(_, it)| it.friend_of.is_none()) {
        for name in &declaration.names {
            by_name.entry(name).or_default().push(id);
        }
    }

    let mut ranges = phf_codegen::Map::new();
    let mut start = 0;
    writeln!(rust, "static DECLARATIONS: &[Declaration] = &[")?;
    for (name, ids) in by_name {
        ranges.entry(name, format!("({start}, {})", start + ids.len()));
        start += ids.len();
        for id in ids {
            let Declaration { text, header, namespace, .. } = &declarations[id];
            writeln!(
                rust,
                "Declaration {{ id: {id}, header: {header:?}, namespace: {namespace:?}, text: {text:?} }},"
            )?;
        }
    }
    writeln!(rust, "];")?;
    Ok(writeln!(rust, "static NAMES: phf::Map<&str, (u16, u16)> = {};", ranges.build())?)
}

fn write_friends(declarations: &[Declaration], rust: &mut String) -> Result<(), Box<dyn Error>> {
    let mut by_class: BTreeMap<&str, String> = BTreeMap::new();
    for (id, Declaration { names, text, friend_of, unless, .. }) in declarations.iter().enumerate() {
        if let Some(class) = friend_of {
            writeln!(
                by_class.entry(class).or_default(),
                "Friend {{ id: {id}, name: {:?}, text: {text:?}, unless: {unless:?} }},",
                names[0]
            )?;
        }
    }
    let mut lists = phf_codegen::Map::new();
    for (class, friends) in by_class {
        lists.entry(class, format!("&[{friends}]"));
    }
    Ok(writeln!(rust, "static FRIENDS: phf::Map<&str, &[Friend]> = {};", lists.build())?)
}

fn write_reduced_classes(declarations: &[Declaration], rust: &mut String) -> Result<(), Box<dyn Error>> {
    writeln!(rust, "pub static REDUCED_CLASSES: &[ReducedClass] = &[")?;
    for (id, declaration) in declarations.iter().enumerate() {
        if let Some((header, text)) = &declaration.reduced {
            writeln!(rust, "ReducedClass {{ id: {id}, header: {header:?}, text: {text:?} }},")?;
        }
    }
    Ok(writeln!(rust, "];")?)
}
