//! Writes the pieces of Rust that several generators need.

use warpsmith_tablegen::{Error, Record};

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use emit;

/// How a record is written: its `Name` field if it has one, else its own name.
pub fn spelling(record: Record<'_>) -> &str {
    record.value("Name").and_then(|name| name.as_str()).unwrap_or(record.name())
}

/// The enum variant for a spelling: `shared::cta` gives `SharedCta`.
pub fn variant(spelling: &str) -> String {
    let words = spelling.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// The variant of `enumeration` that stands for `record`.
pub fn path(enumeration: &str, record: Record) -> String {
    format!("{enumeration}::{}", variant(spelling(record)))
}

/// `MaxSharedKib` gives `max_shared_kib`.
pub fn snake_case(name: &str) -> String {
    let mut out = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !out.is_empty() {
            out.push('_');
        }
        out.push(letter.to_ascii_lowercase());
    }
    out
}

/// The `file:line` that generated code cites for a record.
pub fn citation(record: Record) -> String {
    let location = record.location();
    format!("{}:{}", location.file_name(), location.line())
}

/// An enum of `spellings`, with `ALL`, `name` and `from_name`.
pub fn spelled_enum(out: &mut String, name: &str, spellings: &[&str]) {
    let each = |item: &dyn Fn(&str) -> String| spellings.iter().map(|text| item(text) + ", ").collect::<String>();
    let count = spellings.len();
    emit!(out, "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]");
    emit!(out, "#[allow(clippy::enum_variant_names)]\npub enum {name} {{ {} }}", each(&variant));
    emit!(out, "impl {name} {{");
    emit!(out, "    pub const ALL: [Self; {count}] = [{}];", each(&|text| format!("Self::{}", variant(text))));
    table_method(out, "name", "&'static str", &spellings.iter().map(|text| format!("{text:?}")).collect::<Vec<_>>());
    let arms = each(&|text| format!("{text:?} => Some(Self::{})", variant(text)));
    emit!(
        out,
        "    pub fn from_name(name: &str) -> Option<Self> {{\n        match name {{ {arms}_ => None }}\n    }}\n}}"
    );
}

/// A method of an enum that gives the entry of `values` for each variant.
pub fn table_method(out: &mut String, name: &str, ty: &str, values: &[String]) {
    emit!(out, "    #[inline]\n    pub fn {name}(self) -> {ty} {{");
    emit!(out, "        static TABLE: [{}; {}] = [{}];", ty.replace("'static ", ""), values.len(), values.join(", "));
    emit!(out, "        TABLE[self as usize]\n    }}");
}

/// Fails if two of `records` would be one enum variant.
pub fn check_distinct(records: &[Record]) -> Result<(), Error> {
    let mut seen = std::collections::HashMap::new();
    for &record in records {
        if let Some(first) = seen.insert(variant(spelling(record)), record) {
            return Err(Error::at(record, format!("`{}` is also defined at {}", spelling(record), first.location())));
        }
    }
    Ok(())
}
