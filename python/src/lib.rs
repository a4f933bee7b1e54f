//! The native half of the Python package. `warpsmith/__init__.py` gives these their public form.

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
    use pyo3::types::PyBytes;
    use warpsmith::launch::{Argument, Buffer, Element, Launch};
    use warpsmith::{Options, Program, Target, sim};

    pyo3::import_exception!(warpsmith._errors, CompileError);
    pyo3::import_exception!(warpsmith._errors, LaunchError);

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const INSTRUCTION_BUDGET: u64 = sim::Options::DEFAULT_INSTRUCTION_BUDGET;

    #[derive(FromPyObject)]
    enum Source {
        Text(PyBackedStr),
        Bytes(PyBackedBytes),
    }

    #[derive(FromPyObject)]
    enum Passed {
        Value(PyBackedBytes),
        /// A buffer's index, and an offset in it.
        Pointer(usize, i64),
        Local(u32),
    }

    /// A compile's result.
    #[pyclass(frozen)]
    struct Code {
        target: Target,
        compiled: warpsmith::Compiled,
    }

    fn parse(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> PyResult<Options> {
        Options::parse(arguments).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    #[pyfunction]
    fn compile(
        py: Python,
        source: Source,
        name: &str,
        options: Vec<PyBackedStr>,
        headers: Vec<(PyBackedStr, PyBackedStr)>,
    ) -> PyResult<Code> {
        let options = parse(&options)?;
        let compiled = py.detach(|| {
            let mut program = match &source {
                Source::Text(text) => Program::new(name, text),
                Source::Bytes(bytes) => Program::from_bytes(name, bytes),
            };
            headers.iter().for_each(|(name, text)| program.add_header(name, text));
            program.compile(&options)
        });
        let compiled = compiled.map_err(|error| CompileError::new_err(error.to_string()))?;
        Ok(Code { target: options.target(), compiled })
    }

    #[pymethods]
    impl Code {
        fn target(&self) -> &str {
            self.target.name()
        }

        fn bytes(&self) -> &[u8] {
            self.compiled.bytes()
        }

        fn text(&self) -> Option<&str> {
            self.compiled.object.is_empty().then_some(&self.compiled.text)
        }

        fn log(&self) -> &str {
            &self.compiled.log
        }

        fn lowered_names(&self) -> Vec<String> {
            self.compiled.lowered_names.clone()
        }

        /// Gives the count of instructions, what was printed, and the buffers.
        fn launch<'py>(
            &self,
            py: Python<'py>,
            kernel: Option<String>,
            shape: ([u32; 3], [u32; 3], u32, u32),
            buffers: Vec<(String, PyBackedBytes)>,
            arguments: Vec<Passed>,
            instruction_budget: u64,
        ) -> PyResult<(u64, String, Vec<Bound<'py, PyBytes>>)> {
            let buffers = buffers.iter().map(|(name, bytes)| Buffer::new(name, Element::U8, bytes.to_vec())).collect();
            let arguments = arguments.iter().map(|argument| match *argument {
                Passed::Value(ref bytes) => Argument::scalar(bytes),
                Passed::Pointer(buffer, offset) => Argument::buffer(buffer, offset),
                Passed::Local(bytes) => Argument::Local { bytes },
            });
            let (grid, block, dimensions, shared_bytes) = shape;
            let mut launch =
                Launch { kernel, grid, block, dimensions, shared_bytes, buffers, arguments: arguments.collect() };
            let limits = sim::Options { instruction_budget, ..Default::default() };
            let report = py.detach(|| self.target.simulate("<compiled>", self.compiled.bytes(), &mut launch, &limits));
            let report = report.map_err(|error| LaunchError::new_err(error.to_string()))?;
            if let Some(fault) = report.fault {
                return Err(LaunchError::new_err((fault.to_string(), report.printed)));
            }
            let buffers = launch.buffers.iter().map(|buffer| PyBytes::new(py, &buffer.bytes)).collect();
            Ok((report.instructions, report.printed, buffers))
        }
    }

    #[pyfunction]
    fn targets() -> Vec<&'static str> {
        Target::all().map(Target::name).collect()
    }

    /// The `warpsmith` command. Gives its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| warpsmith_cli::main(arguments))
    }
}
