//! A GPU kernel compiler that takes microseconds: CUDA C++ in, PTX or AMD code objects out, and a simulator to run it on the CPU.
//!
//! ```
//! use warpsmith::launch::{Argument, Buffer, Element, Launch};
//! use warpsmith::{Options, Program};
//!
//! let source = r#"extern "C" __global__ void twice(unsigned char *p) { p[threadIdx.x] *= FACTOR; }"#;
//! let options = Options::parse(["--target=sm_90", "-DFACTOR=2"])?;
//! let compiled = Program::new("twice.cu", source).compile(&options)?;
//! assert!(compiled.text.contains(".entry twice"));
//!
//! let mut launch = Launch {
//!     kernel: None,
//!     grid: [1, 1, 1],
//!     block: [3, 1, 1],
//!     dimensions: 1,
//!     shared_bytes: 0,
//!     buffers: vec![Buffer::new("p", Element::U8, vec![1, 2, 3])],
//!     arguments: vec![Argument::buffer(0, 0)],
//! };
//! let module = warpsmith::sim::ptx::Module::parse("twice.ptx", &compiled.text)?;
//! let report = module.run(warpsmith::Processor::Sm90, &mut launch, &Default::default())?;
//! assert_eq!((report.fault, &launch.buffers[0].bytes[..]), (None, &[2, 4, 6][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod library;
mod llvm;
mod options;
mod pipeline;
mod program;

pub use options::{Emit, Language, OptionError, Options, Target, option_help};
pub use program::{Compiled, Error, ErrorKind, Program};
pub use warpsmith_isa_ptx::{Feature, Processor};
pub use warpsmith_launch as launch;
pub use warpsmith_sim as sim;
