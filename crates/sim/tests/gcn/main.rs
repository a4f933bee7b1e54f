//! The AMD simulator, on small kernels that are put together from instructions.

mod checks;
mod instructions;

use object::write::{Object, StandardSection, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, SectionKind, SymbolFlags, SymbolKind, SymbolScope};
use rmpv::Value;
use warpsmith_isa_gcn::Opcode::*;
use warpsmith_isa_gcn::hazards::Tracker;
use warpsmith_isa_gcn::{
    Counter, Descriptor, Feature, Flags, Inst, Opcode, Operand, Processor, UserSgprs, Wait, encode,
};
use warpsmith_launch::{Argument, Buffer, Element, Launch};
use warpsmith_sim::{Options, gcn};

/// One of each generation.
const PROCESSORS: [Processor; 7] = {
    use Processor::*;
    [Gfx600, Gfx90a, Gfx942, Gfx950, Gfx1030, Gfx1100, Gfx1200]
};

fn v(index: u32) -> Operand {
    Operand::vgpr(index)
}

fn s(index: u32) -> Operand {
    Operand::sgpr(index)
}

fn int(value: i64) -> Operand {
    Operand::integer(value).unwrap()
}

/// A kernel of one block, whose argument is a buffer of words.
#[derive(Clone)]
struct Kernel {
    processor: Processor,
    threads: u32,
    code: Vec<Inst>,
}

impl Kernel {
    /// Starts with the thread's index in v0, four times that in v1, and the buffer in s[4:5], or on gfx6 in s[4:7].
    fn new(processor: Processor, threads: u32) -> Kernel {
        let mut kernel = Kernel { processor, threads, code: Vec::new() };
        kernel.add(SLoadB64, &[s(4)], &[s(0)]).add(VLshlrevB32, &[v(1)], &[int(2), v(0)]);
        kernel.add(SMovB32, &[Operand::M0], &[int(-1)]).add(SMovB64, &[s(6)], &[int(0)]).wait(Counter::Scalar, 0);
        kernel
    }

    fn push(&mut self, inst: Inst) -> &mut Kernel {
        self.code.push(inst);
        self
    }

    fn add(&mut self, opcode: Opcode, dst: &[Operand], src: &[Operand]) -> &mut Kernel {
        self.push(Inst::new(opcode, dst, src))
    }

    fn wait(&mut self, counter: Counter, count: u8) -> &mut Kernel {
        let mut wait = Wait::default();
        wait.require(self.processor.counter(counter), count);
        self.code.extend(wait.instructions(self.processor));
        self
    }

    fn barrier(&mut self) -> &mut Kernel {
        if !self.processor.has(Feature::SplitBarrier) {
            return self.add(SBarrier, &[], &[]);
        }
        self.add(SBarrierSignal, &[], &[int(-1)]).push(Inst::new(SBarrierWait, &[], &[]).with_offset(-1))
    }

    /// Loads or stores the thread's word in row `row` of the buffer.
    fn access(&mut self, opcodes: [Opcode; 2], dst: Operand, data: Operand, row: u32) -> &mut Kernel {
        let offset = (4 * row * self.threads) as i32;
        if self.processor.has(Feature::FlatAddresses) {
            return self.push(Inst::new(opcodes[0], &[dst], &[v(1), data, s(4)]).with_offset(offset));
        }
        self.add(VMovB32, &[v(30)], &[v(1)]).add(VMovB32, &[v(31)], &[int(0)]);
        self.push(Inst { flags: Flags::ADDR64, offset, ..Inst::new(opcodes[1], &[dst], &[v(30), data, s(4), int(0)]) })
    }

    fn load(&mut self, register: Operand, row: u32) -> &mut Kernel {
        self.access([GlobalLoadB32, BufferLoadB32], register, Operand::NONE, row)
    }

    fn store(&mut self, register: Operand, row: u32) -> &mut Kernel {
        self.access([GlobalStoreB32, BufferStoreB32], Operand::NONE, register, row)
    }

    /// The same straight-line code, with its hazards cured.
    fn cured(&self) -> Kernel {
        let (mut tracker, mut code) = (Tracker::new(self.processor), Vec::new());
        for inst in &self.code {
            while let Some((_, cure)) = tracker.cure(inst) {
                tracker.issue(&cure);
                code.push(cure);
            }
            tracker.issue(inst);
            code.push(*inst);
        }
        Kernel { code, ..*self }
    }

    /// A relocatable code object.
    fn object(&self) -> Vec<u8> {
        let mut words = Vec::new();
        for inst in self.code.iter().chain([&Inst::new(SEndpgm, &[], &[])]) {
            encode(inst, self.processor, &mut words).unwrap();
        }
        let mut text: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        text.resize(text.len().next_multiple_of(64), 0);
        let descriptor = Descriptor {
            lds_bytes: 1024,
            entry_offset: -(text.len() as i64),
            vgprs: 64,
            agprs: self.processor.agprs().min(64),
            sgprs: 64,
            user_sgprs: UserSgprs::KERNARG_SEGMENT_PTR,
            user_sgpr_count: 2,
            ..Descriptor::new(self.processor)
        };
        let map = |entries: Vec<(&str, Value)>| Value::Map(entries.into_iter().map(|(k, v)| (k.into(), v)).collect());
        let argument = map(vec![(".offset", 0.into()), (".size", 8.into()), (".value_kind", "global_buffer".into())]);
        let kernel = map(vec![
            (".name", "test".into()),
            (".symbol", "test.kd".into()),
            (".args", vec![argument].into()),
            (".kernarg_segment_size", 8.into()),
            (".max_flat_workgroup_size", 256.into()),
        ]);
        let mut metadata = Vec::new();
        rmpv::encode::write_value(&mut metadata, &map(vec![("amdhsa.kernels", vec![kernel].into())])).unwrap();
        let header = [7, metadata.len() as u32, 32].map(u32::to_le_bytes).concat();
        metadata.resize(metadata.len().next_multiple_of(4), 0);

        let mut file = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        let note = file.add_section(Vec::new(), b".note".to_vec(), SectionKind::Note);
        file.append_section_data(note, &[&header[..], b"AMDGPU\0\0", &metadata].concat(), 4);
        let section = file.section_id(StandardSection::Text);
        let parts = [
            ("test", SymbolKind::Text, &text[..]),
            ("test.kd", SymbolKind::Data, &descriptor.to_bytes(self.processor)),
        ];
        for (name, kind, bytes) in parts {
            let value = file.append_section_data(section, bytes, 64);
            let size = bytes.len() as u64;
            let scope = SymbolScope::Dynamic;
            let section = SymbolSection::Section(section);
            let flags = SymbolFlags::None;
            file.add_symbol(Symbol { name: name.into(), value, size, kind, scope, weak: false, section, flags });
        }
        // The writer knows no AMD GPU, so the machine and the flags are put in afterwards.
        let mut bytes = file.write().unwrap();
        bytes[18..20].copy_from_slice(&224u16.to_le_bytes());
        bytes[48..52].copy_from_slice(&self.processor.elf_flags().to_le_bytes());
        bytes
    }

    fn run_object(&self, object: &[u8], words: &[u32]) -> Result<Vec<u32>, String> {
        let mut launch = Launch {
            block: [self.threads, 1, 1],
            buffers: vec![Buffer::new(
                "data",
                Element::U32,
                words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            )],
            arguments: vec![Argument::buffer(0, 0)],
            ..Launch::default()
        };
        let options = Options { instruction_budget: 10_000, ..Options::default() };
        let report = gcn::Module::parse("test.o", object).and_then(|module| module.run(&mut launch, &options));
        report.and_then(|report| report.fault.map_or(Ok(()), Err)).map_err(|error| error.to_string())?;
        Ok(launch.buffers[0].bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }

    /// What the buffer holds afterwards, if it starts as `words`.
    fn run(&self, words: &[u32]) -> Result<Vec<u32>, String> {
        self.run_object(&self.object(), words)
    }
}
