//! A GPU kernel compiler that takes microseconds. CUDA C++, HIP, OpenCL C or LLVM IR goes in, and PTX or code for AMD's
//! GPUs comes out. A simulator runs it on the CPU.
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
//!     block: [3, 1, 1],
//!     buffers: vec![Buffer::new("p", Element::U8, vec![1, 2, 3])],
//!     arguments: vec![Argument::buffer(0, 0)],
//!     ..Launch::default()
//! };
//! let report = options.target().simulate("twice.ptx", compiled.bytes(), &mut launch, &Default::default())?;
//! assert_eq!((report.fault, &launch.buffers[0].bytes[..]), (None, &[2, 4, 6][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! CUDA C++, HIP and OpenCL C to PTX are always there. These are on by default:
//!
//! | feature | adds |
//! | --- | --- |
//! | `llvm` | LLVM IR as input |
//! | `gcn` | AMD's GCN, CDNA and RDNA processors |
//! | `r600` | The R600 family |
//! | `amdil` | AMD IL |
//! | `sim` | The modules `launch` and `sim`, and [`Target::simulate`] |

#![warn(missing_docs)]

mod backend;
mod compiled;
mod headers;
mod library;
mod link;
#[cfg(feature = "llvm")]
mod llvm;
mod modules;
mod options;
mod pipeline;
mod program;
#[cfg(feature = "sim")]
mod simulate;
mod watch;

pub use backend::Target;
pub use compiled::{Compiled, Error, ErrorKind};
pub use options::{Emit, Language, OptionError, Options, option_help, option_names};
pub use program::Program;
pub use warpsmith_isa_ptx::{Feature, Processor};
#[cfg(feature = "sim")]
pub use {warpsmith_launch as launch, warpsmith_sim as sim};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/interfaces.md")]
struct InterfacesPage;

#[cfg(all(doctest, feature = "sim"))]
#[doc = include_str!("../../../docs/simulator.md")]
struct SimulatorPage;
