//! The IR's description as Rust: types, modes, operations, special registers, builtins and intrinsics.

use warpsmith_tablegen::{Error, Record, Records};

use crate::rust::{self, emit};

/// The `Type`, `Field`, `Mode`, `Op` and `SpecialRegister` items, with their tables.
pub fn operations(records: &Records) -> Result<String, Error> {
    Ok([types(records)?, modes(records)?, ops(records)?, special_registers(records)?].concat())
}

/// The table of builtins, sorted by name.
pub fn builtins(records: &Records) -> Result<String, Error> {
    let mut rows = Vec::new();
    for builtin in records.derived_from("Builtin") {
        rows.push((builtin.string("Name")?, builtin));
    }
    rows.sort_by_key(|&(name, _)| name);
    check_unique(&rows)?;
    let rows = comma_separated(rows.into_iter().map(|(_, builtin)| builtin), builtin_row)?;
    Ok(format!("static BUILTINS: &[Builtin] = &[{rows}];\n"))
}

/// The `Intrinsic` enum, its table, and its indices by name.
pub fn intrinsics(records: &Records) -> Result<String, Error> {
    let all = records.derived_from("Intrinsic");
    let shape = |shape: Record| {
        let (element, lanes) = (type_path(shape.def("Element")?)?, shape.int("Lanes")?);
        let flags = flags(shape, &["IsUnsigned", "IsImmediate", "KeepsSpace"])?;
        Ok(format!("Shape {{ {flags} element: {element}, lanes: {lanes} }}"))
    };
    let mut out = described_enum("Intrinsic", &all, |intrinsic| {
        Ok(format!(
            "op: Op::{}, results: &[{}], params: &[{}], llvm_name: {:?}, c_name: {:?}, moved_params: &{:?}",
            intrinsic.def("Operation")?.string("Variant")?,
            comma_separated(intrinsic.defs("Results")?, shape)?,
            comma_separated(intrinsic.defs("Params")?, shape)?,
            intrinsic.string("LlvmName")?,
            intrinsic.string("CName")?,
            intrinsic.ints("MovedParams")?,
        ))
    })?;
    for (index, field) in [("BY_C_NAME", "CName"), ("BY_LLVM_NAME", "LlvmName")] {
        let named = all.iter().map(|&intrinsic| Ok((intrinsic.string(field)?, intrinsic)));
        let mut named = named.collect::<Result<Vec<_>, Error>>()?;
        named.retain(|(name, _)| !name.is_empty());
        named.sort_by_key(|&(name, _)| name);
        if field == "CName" {
            check_unique(&named)?;
        }
        let variants = named.into_iter().map(|(_, intrinsic)| intrinsic);
        let rows = comma_separated(variants, |intrinsic| Ok(format!("Intrinsic::{}", variant_of(intrinsic))))?;
        emit!(out, "static {index}: &[Intrinsic] = &[{rows}];");
    }
    Ok(out)
}

fn check_unique(sorted: &[(&str, Record)]) -> Result<(), Error> {
    match sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([first, again]) => {
            Err(Error::at(again.1, format!("`{}` is also defined at {}", first.0, first.1.location())))
        }
        _ => Ok(()),
    }
}

/// A record's `Variant`, or one made of its name.
pub(crate) fn variant_of(record: Record) -> String {
    record.value("Variant").and_then(|given| given.as_str()).map_or_else(|| rust::variant(record.name()), str::to_owned)
}

fn comma_separated<'a>(
    records: impl IntoIterator<Item = Record<'a>>,
    row: impl Fn(Record<'a>) -> Result<String, Error>,
) -> Result<String, Error> {
    Ok(records.into_iter().map(row).collect::<Result<Vec<_>, _>>()?.join(",\n"))
}

/// An enum with one variant a record, `ALL`, and `info()`, which indexes a table of `{name}Info` rows.
fn described_enum<'a>(
    name: &str,
    records: &[Record<'a>],
    info_fields: impl Fn(Record<'a>) -> Result<String, Error>,
) -> Result<String, Error> {
    let all = || records.iter().copied();
    let variants = comma_separated(all(), |record| {
        let summary = record.value("Summary").and_then(|value| value.as_str()).unwrap_or(record.name());
        Ok(format!("#[doc = {summary:?}] {}", variant_of(record)))
    })?;
    let listed = comma_separated(all(), |record| Ok(format!("{name}::{}", variant_of(record))))?;
    let rows = comma_separated(all(), |record| {
        Ok(format!("{name}Info {{ name: {:?}, {} }}", record.name(), info_fields(record)?))
    })?;
    let count = records.len();
    let repr = if count > 256 { "u16" } else { "u8" };
    Ok(format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr({repr})]
#[allow(clippy::enum_variant_names)]
pub enum {name} {{
{variants}
}}
impl {name} {{
    #[allow(clippy::large_const_arrays)]
    pub const ALL: [{name}; {count}] = [{listed}];
    #[inline]
    pub fn info(self) -> &'static {name}Info {{
        static TABLE: [{name}Info; {count}] = [{rows}];
        &TABLE[self as usize]
    }}
}}
"
    ))
}

/// Rust fields for `bit` fields of a record: `IsPinned` becomes `is_pinned`.
fn flags(record: Record, fields: &[&str]) -> Result<String, Error> {
    fields.iter().map(|field| Ok(format!("{}: {}, ", rust::snake_case(field), record.bit(field)?))).collect()
}

pub(crate) fn type_path(value_type: Record) -> Result<String, Error> {
    Ok(format!("Type::{}", value_type.string("Variant")?))
}

fn types(records: &Records) -> Result<String, Error> {
    described_enum("Type", &records.derived_from("ValueType"), |value_type| {
        let class = ["Int", "Float", "Pointer"].into_iter().find(|class| value_type.is_a(&format!("{class}Type")));
        Ok(format!("bits: {}, class: TypeClass::{}", value_type.int("Size")?, class.unwrap_or("Void")))
    })
}

fn mode_bits(value: Record) -> Result<i64, Error> {
    Ok(value.int("Value")? << value.def("Field")?.int("Shift")?)
}

fn modes(records: &Records) -> Result<String, Error> {
    let mut out = String::from("impl Field {\n");
    for field in records.derived_from("ModeField") {
        let mask = ((1 << field.int("Width")?) - 1) << field.int("Shift")?;
        emit!(out, "pub const {}: Field = Field({mask:#x});", field.name());
    }
    out += "}\nimpl Mode {\n";
    for value in records.derived_from("ModeValue") {
        emit!(out, "pub const {}: Mode = Mode({:#x});", value.name(), mode_bits(value)?);
    }
    Ok(out + "}\n")
}

fn type_rule(rule: Record) -> Result<String, Error> {
    if rule.is_a("ValueType") {
        return Ok(format!("TypeRule::Exactly({})", type_path(rule)?));
    }
    Ok(format!("TypeRule::{}", rule.name()))
}

fn ops(records: &Records) -> Result<String, Error> {
    const FLAGS: &[&str] = &[
        "IsVariadic",
        "IsCommutative",
        "IsLeaf",
        "IsPinned",
        "HasEffect",
        "ReadsMemory",
        "WritesMemory",
        "IsConvergent",
        "IsTerminator",
    ];
    let mode_values = records.derived_from("ModeValue");
    described_enum("Op", &records.derived_from("Op"), |op| {
        let (operands, fields) = (op.defs("Operands")?, op.defs("Fields")?);
        let immediates = op.int("Immediates")?;
        let is_pooled = op.bit("IsVariadic")? || operands.len() as i64 + immediates > 3;
        if is_pooled && immediates > 1 {
            return Err(Error::at(op, "an operation with this many operands has room for one immediate"));
        }
        let own_values =
            mode_values.iter().copied().filter(|value| value.def("Field").is_ok_and(|f| fields.contains(&f)));
        let spellings = comma_separated(own_values, |value| {
            Ok(format!(
                "({:?}, Field::{}, Mode::{})",
                value.string("Spelling")?,
                value.def("Field")?.name(),
                value.name()
            ))
        })?;
        Ok(format!(
            "{} result: {}, operands: &[{}], immediates: {immediates}, is_pooled: {is_pooled}, \
             cost: {}, modes: &[{spellings}]",
            flags(op, FLAGS)?,
            type_rule(op.def("Result")?)?,
            comma_separated(operands, type_rule)?,
            op.int("Cost")?,
        ))
    })
}

fn special_registers(records: &Records) -> Result<String, Error> {
    described_enum("SpecialRegister", &records.derived_from("SpecialRegister"), |register| {
        let (least, most) = (register.int("Least")?, register.int("Most")?);
        let most = (most >= 0).then_some(most);
        let grid_axis = usize::try_from(register.int("GridAxis")?).ok();
        let flags = flags(register, &["CanChange", "FollowsBlockSize"])?;
        let ty = type_path(register.def("Type")?)?;
        Ok(format!("{flags} ty: {ty}, least: {least}, most: {most:?}, grid_axis: {grid_axis:?}"))
    })
}

fn builtin_row(builtin: Record) -> Result<String, Error> {
    let passed = |c_type: Record| {
        Ok(format!(
            "Passed {{ c_type: CType::{}, operand: {} }}",
            c_type.string("Variant")?,
            type_path(c_type.def("Operand")?)?
        ))
    };
    let op = builtin.def("Operation")?;
    let params = builtin.defs("Params")?;
    let constants = builtin.ints("Constants")?;
    if params.len() + constants.len() != op.defs("Operands")?.len() {
        return Err(Error::at(builtin, format!("the parameters do not match the operands of `{}`", op.name())));
    }
    let mut mode = 0;
    for value in builtin.defs("Mode")? {
        if !op.defs("Fields")?.contains(&value.def("Field")?) {
            return Err(Error::at(builtin, format!("`{}` has no mode `{}`", op.name(), value.name())));
        }
        mode |= mode_bits(value)?;
    }
    let immediate = match (builtin.optional_def("Register")?, builtin.optional_def("Space")?) {
        (Some(register), _) => format!("SpecialRegister::{} as u32", register.string("Variant")?),
        (_, Some(space)) => format!("{} as u32", type_path(space)?),
        _ => "0".to_owned(),
    };
    Ok(format!(
        "Builtin {{ name: {:?}, {} result: {}, params: &[{}], op: Op::{}, mode: Mode({mode:#x}), \
         constants: &{constants:?}, immediate: {immediate} }}",
        builtin.string("Name")?,
        flags(builtin, &["FollowsOptions", "IgnoresFtzOption"])?,
        passed(builtin.def("Returns")?)?,
        comma_separated(params, passed)?,
        op.string("Variant")?,
    ))
}
