//! Reads one program's declarations, and pairs up its control flow.

use rustc_hash::FxHashMap;
use warpsmith_isa_amdil::abi::{self, Metadata};
use warpsmith_isa_amdil::{Instruction, Item, Opcode, RegisterKind};

use super::access::access_bytes;

#[derive(Default)]
pub struct Kernel<'m> {
    pub metadata: Metadata,
    /// Without the comments and declarations.
    pub code: Vec<&'m Instruction>,
    /// For a branch, its `else` or its end; for a loop's start, end and breaks, the other end; for a call, its `func`.
    pub partners: Vec<usize>,
    pub literals: FxHashMap<u16, [u32; 4]>,
    pub immediates: &'m [u32],
    /// The elements that each constant buffer and indexed array is declared with.
    pub lengths: FxHashMap<(RegisterKind, u16), u32>,
    pub uavs: Vec<u32>,
    pub declared_lds_bytes: u32,
    most_threads: Option<u32>,
    shape: Option<&'m [u32]>,
}

impl<'m> Kernel<'m> {
    /// `None` if the items are not a compute program.
    pub fn new(items: &'m [Item]) -> Result<Option<Kernel<'m>>, String> {
        let is_start = |item: &Item| matches!(item, Item::Header(_, version) if version.stage == Item::COMPUTE_STAGE);
        let Some(start) = items.iter().position(is_start) else { return Ok(None) };
        let mut kernel = Kernel::default();
        for item in &items[start..] {
            if let Item::Instruction(instruction) = item {
                kernel.read(instruction).ok_or_else(|| format!("this is not supported: {}", instruction.text()))?;
            }
        }
        kernel.pair_up().map_err(|at| format!("`{}` is out of place", kernel.code[at].text()))?;
        Ok(Some(kernel))
    }

    fn read(&mut self, instruction: &'m Instruction) -> Option<()> {
        let (words, declared) = (&instruction.words[..], instruction.sources.first());
        match instruction.opcode {
            Opcode::Comment => self.metadata.read(&instruction.remark()?)?,
            Opcode::DclLiteral => _ = self.literals.insert(declared?.number, *words.first_chunk()?),
            Opcode::DclCb if declared.is_none() => self.immediates = words,
            Opcode::DclCb | Opcode::DclIndexedTempArray => {
                let length = declared?.immediate.filter(|&length| length <= abi::MOST_ELEMENTS)?;
                self.lengths.insert((declared?.kind, declared?.number), length);
            }
            Opcode::DclRawUav | Opcode::DclTypelessUav | Opcode::DclArenaUav => {
                self.uavs.push(instruction.control & Instruction::ID_MASK)
            }
            Opcode::DclLds => self.declared_lds_bytes = words[0].min(abi::LDS_BYTES),
            Opcode::DclMaxThreadPerGroup => self.most_threads = Some(words[0]),
            Opcode::DclNumThreadPerGroup => self.shape = Some(words),
            Opcode::DclGlobalFlags => {}
            _ => self.code.push(instruction),
        }
        Some(())
    }

    /// An error is the index of an instruction that has no partner.
    fn pair_up(&mut self) -> Result<(), usize> {
        use Opcode::*;
        let (code, mut open) = (&self.code, Vec::new());
        let mut partners = vec![0; code.len()];
        for (at, instruction) in code.iter().enumerate() {
            let is_loop = |&start: &usize| code[start].opcode == Whileloop;
            match instruction.opcode {
                IfLogicalz | IfLogicalnz | Whileloop => open.push(at),
                Else | Endif => {
                    partners[open.pop().filter(|start| !is_loop(start)).ok_or(at)?] = at;
                    open.extend((instruction.opcode == Else).then_some(at));
                }
                Endloop => {
                    let start = open.pop().filter(is_loop).ok_or(at)?;
                    (partners[start], partners[at]) = (at, start);
                }
                Break | BreakLogicalz | BreakLogicalnz | Continue | ContinueLogicalz | ContinueLogicalnz => {
                    partners[at] = open.iter().copied().rfind(is_loop).ok_or(at)?;
                }
                Call => {
                    partners[at] =
                        code.iter().position(|it| it.opcode == Func && it.words == instruction.words).ok_or(at)?
                }
                Ret | Func | Endfunc | Endmain | End if !open.is_empty() => return Err(at),
                _ => {}
            }
        }
        self.partners = partners;
        Ok(())
    }

    pub fn check_block(&self, block: [u32; 3]) -> Result<(), String> {
        let is_shaped = self.shape.is_none_or(|shape| (0..3).all(|axis| *shape.get(axis).unwrap_or(&1) == block[axis]));
        if !is_shaped || self.most_threads.is_some_and(|most| block.iter().product::<u32>() > most) {
            return Err(format!("the kernel's declarations do not allow a block of {block:?}"));
        }
        Ok(())
    }

    pub fn smallest_lds_access(&self) -> usize {
        self.code.iter().map(|instruction| access_bytes(instruction.opcode).0).min().unwrap_or(4)
    }
}
