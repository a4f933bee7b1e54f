//! Builds the program for one launch: gives addresses to the variables and decodes the functions that it can reach.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use warpsmith_base::conventions::LOCAL_ARGUMENT_ALIGNMENT;
use warpsmith_isa_ptx::{Features, MAX_PARAMETER_BYTES, Processor};
use warpsmith_launch::{Argument, Launch};

use super::declaration::{Initial, Space, Variable};
use super::lexer::Token;
use super::outline::{self, Item, Outline};
use super::program::{Function, Program};
use super::system::SystemCall;
use super::{Parsed, body, decode, problem};
use crate::libc::Heap;
use crate::memory::{ALLOCATION_BYTES, GlobalMemory, Protection, Storage};
use crate::shared::SharedLayout;

/// The hardware reads kernel parameters in lines of this size, so reading on to the end of one is harmless.
const PARAMETER_LINE: usize = 64;

pub struct Linker<'m, 'a> {
    pub outline: &'m Outline<'a>,
    pub program: Program,
    /// What the module's `.target` and `.version` allow.
    pub features: Features,
    processor: Processor,
    dynamic_shared_address: u32,
    /// The functions reached so far, in the order of `program.functions`.
    reached: Vec<&'m outline::Function<'a>>,
    function_numbers: FxHashMap<usize, usize>,
    variable_addresses: FxHashMap<usize, u64>,
    uninitialized: Vec<(u64, Variable<'a>)>,
}

/// What a name at the top level stands for.
pub enum Symbol {
    Variable(Space, u64),
    Function(usize),
}

pub fn link<'m, 'a>(
    outline: &'m Outline<'a>,
    kernel: &'m outline::Function<'a>,
    processor: Processor,
    launch: &Launch,
) -> Parsed<Program> {
    let mut global = GlobalMemory::default();
    let buffer_addresses = global.allocate_buffers(&launch.buffers).or_else(|cause| problem(kernel.offset, cause))?;
    let program = Program {
        functions: Vec::new(),
        sites: Vec::new(),
        files: outline.files.iter().map(|(&number, &name)| (number, name.to_owned())).collect(),
        grid: launch.grid,
        block: launch.block,
        dynamic_shared_bytes: launch.shared_bytes,
        global,
        buffer_addresses,
        parameters: Storage::default(),
        shared: SharedLayout::default(),
        heap: None,
        depends_on_block_order: false,
    };
    let mut linker = Linker {
        outline,
        program,
        features: outline.target.0.features() | outline.version.closure(),
        processor,
        dynamic_shared_address: 0,
        reached: vec![kernel],
        function_numbers: FxHashMap::default(),
        variable_addresses: FxHashMap::default(),
        uninitialized: Vec::new(),
    };
    let dynamic = "dynamic shared memory".to_owned();
    linker.dynamic_shared_address = linker.add_shared(dynamic, launch.shared_bytes.into(), 1, kernel.offset)?;
    linker.bind_arguments(kernel, launch)?;
    loop {
        if let Some((address, variable)) = linker.uninitialized.pop() {
            linker.initialize(address, &variable)?;
        } else if let Some(&function) = linker.reached.get(linker.program.functions.len()) {
            let decoded = linker.decode(function)?;
            linker.program.functions.push(decoded);
        } else {
            return Ok(linker.program);
        }
    }
}

/// The address of each of a kernel's parameters.
pub fn parameter_offsets(parameters: &[Variable]) -> Vec<u64> {
    let place = |end: &mut u64, parameter: &Variable| {
        let offset = end.next_multiple_of(parameter.alignment.into());
        *end = offset + parameter.size();
        Some(offset)
    };
    parameters.iter().scan(0, place).collect()
}

fn zeroed(bytes: usize, offset: u32) -> Parsed<Storage> {
    Storage::starting_with(&[], bytes).or_else(|cause| problem(offset, cause))
}

impl<'m, 'a> Linker<'m, 'a> {
    fn bind_arguments(&mut self, kernel: &outline::Function, launch: &Launch) -> Parsed<()> {
        let mut bytes = Vec::new();
        let offsets = parameter_offsets(&kernel.parameters);
        for ((parameter, argument), offset) in kernel.parameters.iter().zip(&launch.arguments).zip(offsets) {
            bytes.resize(offset as usize, 0);
            bytes.extend(argument.bytes(&self.program.buffer_addresses).unwrap_or_default());
            if let Argument::Local { bytes: size } = *argument {
                let description = format!("the local memory of '{}'", parameter.name);
                let address = self.add_shared(description, size.into(), LOCAL_ARGUMENT_ALIGNMENT, parameter.offset)?;
                bytes.extend(&u64::from(address).to_le_bytes()[..parameter.size() as usize]);
            }
        }
        if bytes.len() as u64 > MAX_PARAMETER_BYTES {
            return problem(kernel.offset, format!("a kernel's parameters are limited to {MAX_PARAMETER_BYTES} bytes"));
        }
        bytes.resize(bytes.len().next_multiple_of(PARAMETER_LINE), 0);
        self.program.parameters = Storage::new(&bytes);
        Ok(())
    }

    fn add_shared(&mut self, description: String, size: u64, alignment: u32, offset: u32) -> Parsed<u32> {
        let total = self.program.shared.bytes_used().saturating_add(size);
        let most = self.processor.max_shared_kib();
        if total > u64::from(most) << 10 {
            let name = self.processor.name();
            return problem(offset, format!("a block needs {total} bytes of shared memory, and {name} has {most} KiB"));
        }
        Ok(self.program.shared.add(description, size as u32, alignment))
    }

    /// Makes room for a global, constant or shared variable.
    pub fn allocate(&mut self, variable: &Variable<'a>) -> Parsed<u64> {
        let (name, size, offset) = (variable.name, variable.size(), variable.offset);
        let protection = match variable.space {
            Space::Shared if variable.is_external => return Ok(self.dynamic_shared_address.into()),
            Space::Shared => {
                let description = format!("shared variable '{name}'");
                return self.add_shared(description, size, variable.alignment, offset).map(u64::from);
            }
            _ if variable.is_external => return problem(offset, format!("'{name}' is used, but not defined")),
            _ if size > ALLOCATION_BYTES => {
                return problem(offset, format!("'{name}' is over {} GiB", ALLOCATION_BYTES >> 30));
            }
            Space::Global => Protection::Writable,
            Space::Const => Protection::ReadOnly,
            _ => return problem(offset, format!("'{name}' must be declared in a function")),
        };
        let storage = zeroed(size as usize, offset)?;
        let address = self.program.global.allocate(format!("variable '{name}'"), storage, protection);
        self.uninitialized.push((address, variable.clone()));
        Ok(address)
    }

    fn initialize(&mut self, address: u64, variable: &Variable<'a>) -> Parsed<()> {
        let size = variable.element.bits().div_ceil(8) as usize;
        for &(index, initial) in &variable.initializer {
            let value = match initial {
                Initial::Constant(constant) => decode::constant_bits(constant, variable.element, variable.offset)?,
                Initial::Address { name, addend, mask } => {
                    let base = match self.symbol(name)? {
                        Symbol::Variable(_, address) => address,
                        Symbol::Function(index) => Program::function_address(index),
                    };
                    (base.wrapping_add_signed(addend) & mask) >> mask.trailing_zeros()
                }
            };
            let place = self.program.global.storage(address).place(index * size as u64, size);
            place.expect("the parser refuses values past the end").set(0, size.min(8), value);
        }
        Ok(())
    }

    pub fn symbol(&mut self, name: Token) -> Parsed<Symbol> {
        let outline = self.outline;
        match outline.items.get(name.text) {
            Some(&Item::Variable(index)) => {
                let variable = &outline.variables[index];
                if !self.variable_addresses.contains_key(&index) {
                    let address = self.allocate(variable)?;
                    self.variable_addresses.insert(index, address);
                }
                Ok(Symbol::Variable(variable.space, self.variable_addresses[&index]))
            }
            Some(&Item::Function(index)) if outline.functions[index].is_kernel => {
                problem(name.offset, "a kernel that launches another is not simulated")
            }
            Some(&Item::Function(index)) => {
                Ok(Symbol::Function(*self.function_numbers.entry(index).or_insert_with(|| {
                    self.reached.push(&outline.functions[index]);
                    self.reached.len() - 1
                })))
            }
            None => problem(name.offset, format!("'{}' is not declared", name.text)),
        }
    }

    fn decode(&mut self, function: &'m outline::Function<'a>) -> Parsed<Function> {
        if let Some(position) = function.body {
            return body::decode(self, function, position);
        }
        let Some(call) = SystemCall::from_name(function.name) else {
            return problem(function.offset, format!("'{}' is used, but not defined", function.name));
        };
        // Their strings may be anywhere.
        self.program.shared.note_access_size(1);
        if matches!(call, SystemCall::Malloc | SystemCall::Free) && self.program.heap.is_none() {
            let storage = zeroed(Heap::BYTES, function.offset)?;
            let address = self.program.global.allocate("the heap".to_owned(), storage, Protection::Writable);
            self.program.heap = Some(Mutex::new(Heap::new(address)));
            self.program.depends_on_block_order = true;
        }
        Ok(Function { name: function.name.to_owned(), system_call: Some(call), ..Function::default() })
    }
}
