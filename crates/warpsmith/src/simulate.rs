//! Runs compiled code in the simulator of its target.

use crate::Target;
use crate::launch::{Error, Launch};
use crate::sim::{self, Binary, Report, ptx};

impl Target {
    /// Runs a kernel of `code`, which messages call `name`, and changes the launch's buffers.
    /// A fault of the kernel is in the report; an error means that it could not start.
    pub fn simulate(
        self,
        name: &str,
        code: &[u8],
        launch: &mut Launch,
        options: &sim::Options,
    ) -> Result<Report, Error> {
        match self {
            Target::Ptx(processor) => {
                ptx::Module::parse(name, &String::from_utf8_lossy(code))?.run(processor, launch, options)
            }
            #[allow(unreachable_patterns, reason = "the other targets are features")]
            _ => self.load(name, code)?.run(launch, options),
        }
    }

    /// Reads code for this target, which is one of AMD's.
    pub fn load(self, name: &str, code: &[u8]) -> Result<Binary, Error> {
        let binary = Binary::parse(name, code)?;
        if binary.target() != self.name() {
            return Err(Error::new(format!("{name} is code for {}, and not for {}", binary.target(), self.name())));
        }
        Ok(binary)
    }
}
