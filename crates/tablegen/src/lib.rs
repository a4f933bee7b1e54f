//! An evaluator for TableGen, the language of LLVM's and MLIR's `.td` files, as of LLVM 22.
//!
//! A [`Loader`] turns text into [`Records`]. A generator walks the defs of a class and reads their fields:
//!
//! ```
//! use warpsmith_tablegen::{Error, Loader};
//!
//! let text = r#"
//!     class Inst<string mnemonic, bits<4> opcode> {
//!         string Mnemonic = mnemonic;
//!         bits<4> dst;
//!         bits<8> Encoding = { opcode, dst };
//!     }
//!     multiclass Sized<string name, int first> {
//!         def _B32 : Inst<name # ".b32", first>;
//!         def _B64 : Inst<name # ".b64", !add(first, 1)>;
//!     }
//!     defm NOT : Sized<"not", 8>;
//! "#;
//! let records = Loader::new().load_text("demo.td", text)?;
//!
//! let wide = records.derived_from("Inst")[1];
//! assert_eq!((wide.name(), wide.string("Mnemonic")?), ("NOT_B64", "not.b64"));
//! let encoding = wide.bits("Encoding")?;
//! assert_eq!((encoding[4].as_bit(), encoding[3].as_field_bit()), (Some(true), Some(("dst", 3))));
//!
//! let complaint = Error::at(wide, "no pattern selects this");
//! assert!(complaint.to_string().starts_with("demo.td:9:13: error: no pattern selects this"));
//! # Ok::<(), Error>(())
//! ```

#![warn(missing_docs)]

mod error;
mod eval;
pub mod limits;
mod loader;
mod posix;
mod print;
mod records;
mod source;
mod syntax;
mod value;

pub use error::{Diagnostic, Error, Severity};
pub use loader::Loader;
pub use records::{Record, Records};
pub use source::Location;
pub use value::{Dag, Value};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tablegen.md")]
struct TablegenPage;
