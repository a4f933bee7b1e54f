//! The LLVM IR front end: text and bitcode, from LLVM 7 to 24, to IR.
//!
//! `text` and `bitcode` each read one input into a `Unit`, whose instructions `typing` checks as they are added.
//! `translate` then links the units, and translates what their exported symbols reach.

mod bitcode;
mod layout;
pub mod limits;
mod text;
mod translate;
mod types;
mod typing;
mod unit;

use warpsmith_base::{Diagnostic, Diagnostics, SourceMap, Span, Text};
use warpsmith_ir::{FloatRules, Module, Signature};

pub use bitcode::is_bitcode;
use layout::DataLayout;
pub use layout::Family;
use unit::Unit;

#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Text(&'a Text),
    Bitcode(&'a [u8]),
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// What diagnostics call it.
    pub name: &'a str,
    pub contents: Contents<'a>,
    /// Its definitions are taken only where another input lacks them, and none is exported.
    pub is_library: bool,
}

pub struct Options<'a> {
    /// The family that is compiled for. An input with no triple is taken to be of it.
    pub target: Family,
    /// What attributes and flags may loosen further. Its `contract` is not read.
    pub float: FloatRules,
    /// Whether multiplies and adds are fused always, never, or (`None`) where their flags allow it.
    pub contracts: Option<bool>,
    /// Whether the flag `afn` may loosen a division.
    pub flags_loosen_division: bool,
    /// Whether it may loosen a square root.
    pub flags_loosen_square_root: bool,
    /// What `__nvvm_reflect` gives for `__CUDA_ARCH`.
    pub cuda_arch: u32,
    pub wave_lanes: u32,
    /// Whether instructions take their positions from debug information, where they have it.
    pub line_info: bool,
    /// The signature of the device library's function with a name such as `__nv_sinf`, if it has one.
    pub library: &'a dyn Fn(&str) -> Option<Signature>,
}

impl Options<'_> {
    fn empty_unit<'a>(&self) -> Unit<'a> {
        Unit::new(DataLayout::new(self.target, self.target))
    }
}

/// Links some inputs into one module. Gives `None` if there is an error, which is in `diagnostics`.
pub fn compile(
    inputs: &[Input],
    options: &Options,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let mut compile = || {
        let units = inputs.iter().map(|input| read(input, options, sources)).collect::<Result<Vec<Unit>>>()?;
        translate::link(units, inputs, options, sources)
    };
    compile().map_err(|diagnostic| diagnostics.push(*diagnostic)).ok()
}

fn read<'a>(input: &Input<'a>, options: &Options, sources: &mut SourceMap) -> Result<Unit<'a>> {
    use warpsmith_base::limits::{FILE_BYTES, TOTAL_SOURCE_BYTES};
    let size = match input.contents {
        Contents::Text(text) => text.len(),
        Contents::Bitcode(bytes) => bytes.len(),
    };
    if size > FILE_BYTES || sources.end().0 as usize + size > TOTAL_SOURCE_BYTES {
        let limits = format!("the limit of {FILE_BYTES} bytes, or all inputs are over {TOTAL_SOURCE_BYTES}");
        return Err(error(Span::NONE, format!("{} is over {limits}", input.name)));
    }
    match input.contents {
        Contents::Text(text) => {
            let file = sources.add(Text::copy_of(input.name), text.clone());
            text::parse(text, sources.start(file), options)
        }
        Contents::Bitcode(bytes) => bitcode::read(input.name, bytes, options, sources),
    }
}

type Result<T, E = Box<Diagnostic>> = std::result::Result<T, E>;

#[cold]
fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(span, message))
}

/// Gives a cause its place.
trait Locate<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T> Locate<T> for Result<T, String> {
    #[inline]
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|cause| error(span, cause))
    }
}

/// Runs one level of a recursion. A library runs on its caller's stack, which may be small.
#[inline]
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 1 << 20, level)
}

/// A stated alignment, if it is valid. Knowing a greater one than this gives is of no use.
fn alignment(bytes: u64) -> Option<u32> {
    bytes.is_power_of_two().then_some(bytes.min(1 << 20) as u32)
}
