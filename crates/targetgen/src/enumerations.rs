//! Generates a Rust enum for each `Enumeration` record.
//!
//! The including module defines `Features`, a tuple struct around a `u128`.

use warpsmith_tablegen::{Error, Record, Records};

use crate::features::{self, FeatureTable};
use crate::rust::{self, emit};

pub fn generate(records: &Records) -> Result<String, Error> {
    let (mut out, features) = (String::new(), FeatureTable::new(records)?);
    for enumeration in records.derived_from("Enumeration") {
        let name = enumeration.string("RustName")?;
        let members = records.derived_from(enumeration.string("ClassName")?);
        if members.is_empty() {
            return Err(Error::at(enumeration, "no record derives from this class"));
        }
        rust::check_distinct(&members)?;
        emit!(out, "// {}", rust::citation(enumeration));
        rust::spelled_enum(&mut out, name, &members.iter().map(|&member| rust::spelling(member)).collect::<Vec<_>>());
        emit!(out, "impl {name} {{");
        for field in enumeration.strings("Fields")? {
            let cells = members.iter().map(|&member| cell(records, &features, member, field));
            let (types, values): (Vec<_>, Vec<_>) = cells.collect::<Result<_, _>>()?;
            rust::table_method(&mut out, &rust::snake_case(field), types[0], &values);
        }
        if members[0].is_a("SubtargetFeature") {
            let closures: Vec<_> = members.iter().map(|&member| features::literal(features.closure(member))).collect();
            rust::table_method(&mut out, "closure", "Features", &closures);
        }
        emit!(out, "}}");
    }
    Ok(out)
}

/// The Rust type and value of a field.
fn cell<'a>(
    records: &'a Records,
    features: &FeatureTable<'a>,
    record: Record<'a>,
    field: &str,
) -> Result<(&'a str, String), Error> {
    let Some(value) = record.value(field) else {
        return Err(Error::at(record, format!("there is no field `{field}`")));
    };
    if value.as_list().is_some() {
        return Ok(("Features", features::literal(features.field(record, field)?)));
    }
    if let Some(text) = value.as_str() {
        return Ok(("&'static str", format!("{text:?}")));
    }
    if let Some(def) = value.as_def() {
        for enumeration in records.derived_from("Enumeration") {
            if def.is_a(enumeration.string("ClassName")?) {
                let ty = enumeration.string("RustName")?;
                return Ok((ty, rust::path(ty, def)));
            }
        }
        return Err(Error::at(record, format!("`{}`, in `{field}`, is in no enumeration", def.name())));
    }
    if field.starts_with("Is") {
        return Ok(("bool", record.bit(field)?.to_string()));
    }
    Ok(("u32", record.int(field)?.to_string()))
}
