//! Sets a launch up as the runtime does: memory, arguments, the dispatch packet, LDS and scratch.

use warpsmith_isa_gcn::{Access, Descriptor, Inst, Operand, Processor, Registers, Trait, Unit, Wait, print_registers};
use warpsmith_launch::{Argument, Launch};

use super::Module;
use super::code::{Function, Line};
use super::counters::RegisterSet;
use super::metadata::Kernel;
use super::operations::Operation;
use super::shortcuts::Plain;
use super::wave::SCALAR_REGISTERS;
use crate::memory::{GlobalMemory, Protection, Storage};
use crate::shared::{SITES, SharedLayout};

/// The high halves of the flat addresses of LDS and of scratch.
pub const SHARED_APERTURE: u32 = 0x1_0000;
pub const PRIVATE_APERTURE: u32 = 0x2_0000;
/// Scratch memory itself, as a buffer descriptor addresses it: above every allocation.
pub const SCRATCH_BASE: u64 = 0x7fff_0000_0000;

/// The stack that a kernel gets on top of its fixed scratch, if it says that it may need more.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;
const SCRATCH_BYTES: u32 = 256 << 10;
const KERNARG_BYTES: u32 = 1 << 20;
/// Allocations must stay below `SCRATCH_BASE`.
const BUFFERS: usize = 4000;

/// What is worked out once for each line.
#[derive(Default)]
pub struct Prepared {
    /// For the instruction and for its partner.
    pub operations: [Option<Operation>; 2],
    /// The same two, if both are plain.
    pub plain: Option<Vec<Plain>>,
    /// What either reads or writes.
    pub touched: RegisterSet,
    pub wait: Wait,
    /// The site that a branch goes to.
    pub target: Option<usize>,
    /// Why it must not run.
    pub refusal: Option<String>,
}

pub struct Program<'m> {
    pub module: &'m Module,
    pub processor: Processor,
    pub descriptor: Descriptor,
    pub entry: usize,
    pub reachable: Vec<Function>,
    pub prepared: Vec<Prepared>,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub global: GlobalMemory,
    pub buffer_addresses: Vec<u64>,
    pub image_address: u64,
    pub kernarg_address: u64,
    pub dispatch_address: u64,
    pub printf_buffer: Option<u64>,
    pub shared: SharedLayout,
    /// Where LDS address 0 is in `shared`.
    pub lds_base: u32,
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// Its results could differ if blocks ran in another order.
    pub depends_on_block_order: bool,
}

impl<'m> Program<'m> {
    pub fn new(module: &'m Module, kernel: &Kernel, launch: &Launch) -> Result<Program<'m>, String> {
        let (object, code, name) = (&module.object, &module.code, &kernel.name);
        let (descriptor, entry) = object.descriptor(kernel).ok_or_else(|| format!("'{name}' has no descriptor"))?;
        let entry = code.site(entry).filter(|_| entry.is_multiple_of(256));
        let entry = entry.ok_or_else(|| format!("the entry of '{name}' is not an instruction at a multiple of 256"))?;
        check(kernel, &descriptor, object.processor, launch).map_err(|cause| format!("'{name}' {cause}"))?;
        if code.lines.len() > SITES || launch.buffers.len() > BUFFERS {
            return Err(format!("at most {SITES} instructions and {BUFFERS} buffers are simulated"));
        }
        let stack = if descriptor.uses_dynamic_stack { DYNAMIC_STACK_BYTES } else { 0 };
        let mut program = Program {
            module,
            processor: object.processor,
            descriptor,
            entry,
            reachable: code.reachable(object, entry),
            prepared: Vec::new(),
            grid: launch.grid,
            block: launch.block,
            global: GlobalMemory::default(),
            buffer_addresses: Vec::new(),
            image_address: 0,
            kernarg_address: 0,
            dispatch_address: 0,
            printf_buffer: None,
            shared: SharedLayout::default(),
            lds_base: 0,
            lds_bytes: descriptor.lds_bytes.saturating_add(launch.shared_bytes),
            scratch_bytes: if descriptor.uses_scratch {
                descriptor.scratch_bytes.next_multiple_of(4) + stack
            } else {
                0
            },
            depends_on_block_order: false,
        };
        program.load_image()?;
        program.buffer_addresses = program.global.allocate_buffers(&launch.buffers)?;
        let arguments = Storage::new(&program.arguments(kernel, launch)?);
        program.kernarg_address = program.global.allocate("the arguments".into(), arguments, Protection::ReadOnly);
        let (wanted, most) = (program.lds_bytes, object.processor.lds_bytes());
        if wanted > most {
            return Err(format!("the launch of '{name}' needs {wanted} bytes of LDS, and a block has at most {most}"));
        }
        program.lds_base = program.shared.add("LDS".into(), wanted.next_multiple_of(4), 16);
        let packet = Storage::new(&program.dispatch_packet(launch));
        program.dispatch_address = program.global.allocate("the dispatch packet".into(), packet, Protection::ReadOnly);
        program.prepare();
        Ok(program)
    }

    pub fn lanes(&self) -> usize {
        self.processor.wave_size() as usize
    }

    pub fn block_threads(&self) -> usize {
        self.block.iter().product::<u32>() as usize
    }

    fn load_image(&mut self) -> Result<(), String> {
        let object = &self.module.object;
        let protection = if object.is_writable { Protection::Writable } else { Protection::ReadOnly };
        let storage = Storage::starting_with(&object.image, object.loaded_bytes as usize)?;
        self.image_address = self.global.allocate("the code object".into(), storage, protection);
        for &pointer in &object.pointers {
            let place = self.global.storage(self.image_address).place(pointer, 8).expect("`Object` has checked it");
            let old = u64::from_le_bytes(std::array::from_fn(|index| place.get(index, 1) as u8));
            let new = old.wrapping_add(self.image_address).to_le_bytes();
            new.into_iter().enumerate().for_each(|(index, byte)| place.set(index, 1, byte.into()));
        }
        Ok(())
    }

    /// The kernel's arguments. Each `__local` pointer among them adds to the LDS.
    fn arguments(&mut self, kernel: &Kernel, launch: &Launch) -> Result<Vec<u8>, String> {
        // Compilers widen loads of the last arguments, which the runtime's padding allows.
        let mut bytes = vec![0; kernel.kernarg_bytes.next_multiple_of(64) as usize];
        let mut given = launch.arguments.iter();
        for parameter in &kernel.parameters {
            let value = match if parameter.is_hidden() { None } else { given.next() } {
                Some(&Argument::Local { bytes }) => {
                    let start =
                        self.lds_bytes.checked_next_multiple_of(parameter.pointee_alignment).unwrap_or(u32::MAX);
                    self.lds_bytes = start.saturating_add(bytes);
                    u64::from(start).to_le_bytes().to_vec()
                }
                Some(argument) => argument.bytes(&self.buffer_addresses).unwrap_or_default(),
                None if parameter.kind == "hidden_printf_buffer" && !self.module.object.formats.is_empty() => {
                    let storage = Storage::new(&super::printing::empty_buffer());
                    let address = self.global.allocate("the buffer of printf".into(), storage, Protection::Writable);
                    self.printf_buffer.insert(address).to_le_bytes().to_vec()
                }
                None => hidden_argument(&parameter.kind, launch).to_le_bytes().to_vec(),
            };
            let start = parameter.offset as usize;
            let size = value.len().min(parameter.size as usize);
            let place = bytes.get_mut(start..start + size).ok_or("an argument lies outside the kernel's arguments")?;
            place.copy_from_slice(&value[..size]);
        }
        Ok(bytes)
    }

    /// The HSA packet that would have started this launch.
    fn dispatch_packet(&self, launch: &Launch) -> Vec<u8> {
        const KERNEL_DISPATCH: u32 = 2;
        let [x, y, z] = launch.block;
        let mut words = vec![KERNEL_DISPATCH | launch.dimensions << 16, x | y << 16, z];
        words.extend((0..3).map(|axis| launch.grid[axis] * launch.block[axis]));
        words.extend([self.scratch_bytes, self.lds_bytes, 0, 0]);
        words.extend([self.kernarg_address as u32, (self.kernarg_address >> 32) as u32, 0, 0, 0, 0]);
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn prepare(&mut self) {
        let code = &self.module.code;
        self.prepared = code.lines.iter().map(|line| self.prepare_line(line)).collect();
        self.shared.note_access_size(4);
        for site in self.reachable.iter().flat_map(|function| function.sites.clone()) {
            for info in code.lines[site].instructions().map(|inst| inst.opcode.info()) {
                self.depends_on_block_order |= info.is_atomic() && info.is_vector_memory();
                if matches!(info.unit, Unit::Lds | Unit::Flat) && info.access != Access::None {
                    self.shared.note_access_size(info.data().element.bits() as usize / 8);
                }
            }
        }
    }

    fn prepare_line(&self, line: &Line) -> Prepared {
        let Some(decoded) = &line.decoded else {
            let refusal = Some(format!("this is no instruction that is simulated for {}", self.processor.name()));
            return Prepared { refusal, ..Prepared::default() };
        };
        let target = line.branch_target().and_then(|target| self.module.code.site(target));
        let is_lost = decoded.inst.opcode.info().has(Trait::Branch) && target.is_none();
        let refusal = line.instructions().find_map(|inst| self.unallocated(inst));
        Prepared {
            operations: [Some(decoded.inst), decoded.partner].map(|inst| Operation::of(inst?.opcode, self.processor)),
            plain: line.instructions().map(Plain::of).collect(),
            touched: RegisterSet::touched_by(line.instructions(), self.processor),
            wait: Wait::of(&decoded.inst, self.processor),
            target,
            refusal: refusal.or_else(|| is_lost.then(|| "this branch leads to no instruction".to_owned())),
        }
    }

    /// Says which register of `inst`, if any, the kernel's descriptor does not ask for.
    pub fn unallocated(&self, inst: &Inst) -> Option<String> {
        let Descriptor { vgprs, agprs, sgprs, .. } = self.descriptor;
        let is_outside = |&Registers { first, count }: &Registers| {
            let limit = match first {
                _ if first.is_vgpr() => vgprs,
                _ if first.is_agpr() => agprs,
                _ if first < Operand::sgpr(self.processor.sgprs()) => sgprs,
                _ => SCALAR_REGISTERS as u32,
            };
            first.index() + u32::from(count) > limit
        };
        let outside = inst.reads(self.processor).chain(inst.writes(self.processor)).find(is_outside)?;
        Some(format!("{} is beyond the registers that the kernel's descriptor asks for", register_name(outside)))
    }
}

pub fn register_name(registers: Registers) -> String {
    let mut name = String::new();
    print_registers(registers, &mut name).expect("a string takes any text");
    name
}

/// Pointers to the runtime's other services are null, so a kernel that uses one faults.
fn hidden_argument(kind: &str, launch: &Launch) -> u64 {
    let axis = ["_x", "_y", "_z"].iter().position(|suffix| kind.ends_with(suffix)).unwrap_or(0);
    u64::from(match kind {
        _ if kind.starts_with("hidden_block_count") => launch.grid[axis],
        _ if kind.starts_with("hidden_group_size") => launch.block[axis],
        "hidden_grid_dims" => launch.dimensions,
        "hidden_dynamic_lds_size" => launch.shared_bytes,
        "hidden_shared_base" => SHARED_APERTURE,
        "hidden_private_base" => PRIVATE_APERTURE,
        _ => 0,
    })
}

fn check(kernel: &Kernel, descriptor: &Descriptor, processor: Processor, launch: &Launch) -> Result<(), String> {
    let Launch { grid, block, .. } = launch;
    let most = kernel.most_threads.min(processor.max_block_threads());
    let threads = block.iter().map(|&extent| u128::from(extent)).product::<u128>();
    Err(if threads > most.into() {
        format!("takes at most {most} threads a block, and the launch has {block:?}")
    } else if let Some(required) = kernel.required_threads.as_ref().filter(|required| *required != block) {
        format!("requires a block of {required:?}, and the launch has {block:?}")
    } else if grid.iter().zip(block).any(|(blocks, &threads)| blocks.checked_mul(threads).is_none()) {
        format!("cannot have 2^32 threads in one dimension, and the launch has {grid:?} blocks of {block:?}")
    } else if descriptor.wave32 != (processor.wave_size() == 32) {
        format!("has a size of wave that is not simulated: on {} that is {}", processor.name(), processor.wave_size())
    } else if descriptor.scratch_bytes > SCRATCH_BYTES || kernel.kernarg_bytes > KERNARG_BYTES {
        format!("has over {} KiB of scratch a thread, or {} MiB of arguments", SCRATCH_BYTES >> 10, KERNARG_BYTES >> 20)
    } else if descriptor.user_sgpr_count < descriptor.user_sgprs.dwords() + descriptor.preloaded.0 {
        "asks for more user SGPRs than its descriptor counts".to_owned()
    } else {
        return Ok(());
    })
}
