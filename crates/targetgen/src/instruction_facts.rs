//! Generates `INFO`, which has the operands and the traits of each encoded instruction.
//!
//! The including module defines `Info` and `OperandInfo`, with the fields that are written here.

use warpsmith_tablegen::{Error, Record, Records};

use crate::features::{self, FeatureTable};
use crate::rust::{self, emit, path};

pub fn generate(records: &Records) -> Result<String, Error> {
    let instructions = records.derived_from("Encoded");
    let features = FeatureTable::new(records)?;
    let mut out = format!("pub static INFO: [Info; {}] = [\n", instructions.len());
    for instruction in instructions {
        let operands = |field| instruction.defs(field)?.into_iter().map(operand).collect::<Result<String, Error>>();
        let optional = |field| Ok::<_, Error>(u8::try_from(instruction.int(field)?).ok());
        let commuted = match instruction.string("Commuted")? {
            "" => "None".to_owned(),
            name => {
                let missing = || Error::at(instruction, format!("it commutes to `{name}`, which is not defined"));
                format!("Some({})", path("Opcode", records.def(name).ok_or_else(missing)?))
            }
        };
        emit!(
            out,
            "// {}, {}\nInfo {{ unit: {}, dst: [{}], src: [{}], traits: {:#x}, tied: {:?}, commuted: {commuted}, \
             access: {}, condition: {}, passes: {:?}, dual: {:?}, needs: {} }},",
            instruction.name(),
            rust::citation(instruction),
            path("Unit", instruction.def("Unit")?),
            operands("Dst")?,
            operands("Src")?,
            trait_bits(records, instruction)?,
            optional("Tied")?,
            path("Access", instruction.def("Access")?),
            instruction.int("Condition")?,
            instruction.ints("Passes")?,
            optional("Dual")?,
            features::literal(features.field(instruction, "Needs")?),
        );
    }
    Ok(out + "];\n")
}

/// A bit for each of the instruction's traits, by its position among all of them.
fn trait_bits(records: &Records, instruction: Record) -> Result<u64, Error> {
    let own = instruction.defs("Traits")?;
    let all = records.derived_from("Trait").into_iter().enumerate();
    Ok(all.filter(|(_, each)| own.contains(each)).fold(0, |set, (index, _)| set | 1 << index))
}

fn operand(operand: Record) -> Result<String, Error> {
    Ok(format!(
        "OperandInfo {{ kind: {}, element: {}, dwords: {}, is_optional: {} }}, ",
        path("OperandKind", operand.def("Kind")?),
        path("Element", operand.def("Element")?),
        operand.int("Dwords")?,
        operand.bit("IsOptional")?,
    ))
}
