//! A compile's options. One parser serves the command line and the libraries.

mod language;
mod table;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use warpsmith_base::Severity;
use warpsmith_front_cxx as front;
use warpsmith_ir::{Function, Type};
use warpsmith_isa_ptx::Processor;
use warpsmith_opt::Level;

pub use self::language::Language;
use self::table::{Argument, SPELLINGS, Spelling};
pub use self::table::{option_help, option_names};
use crate::backend::{self, Backend, Target};
use crate::link::Linked;

/// What a compile gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    /// The form that the target's driver loads.
    #[default]
    Object,
    /// Assembly text.
    Assembly,
    /// The optimised IR, as text.
    Ir,
    /// The source after the preprocessor.
    Preprocessed,
    /// A module, to be linked with others by this release: see [`Program::link`](crate::Program::link).
    Module,
    /// Only the front end runs.
    Nothing,
}

/// Made by [`Options::parse`], from the spellings that NVRTC and clang take. [`option_help`] lists them.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) front: front::Options,
    pub(crate) emit: Emit,
    pub(crate) line_info: bool,
    pub(crate) reports_resources: bool,
    pub(crate) verifies: bool,
    pub(crate) prints_passes: bool,
    pub(crate) times_passes: bool,
    pub(crate) lists_dependencies: bool,
    /// What an option said of fusing multiplies and adds. Without one, LLVM IR follows its own flags.
    pub(crate) contracts: Option<bool>,
    /// The paths of further LLVM IR or modules.
    pub(crate) linked_files: Vec<Linked<String>>,
    level: Level,
    names_target: bool,
    names_virtual_target: bool,
    language: Option<Language>,
    default_language: Language,
    features: Vec<String>,
    hides_warnings: bool,
    restricts_pointers: bool,
    /// What options said of these. They win over fast maths, wherever they stand.
    flushes_denormals: Option<bool>,
    pub(crate) divides_exactly: Option<bool>,
    pub(crate) takes_roots_exactly: Option<bool>,
    /// Whether an option asked for IEEE division or square root.
    insists_on_ieee: bool,
    max_registers: Option<u32>,
}

/// Says which option is wrong, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(String);

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

impl Options {
    /// NVRTC 13's default, and ours.
    const DEFAULT_PROCESSOR: Processor = Processor::Sm75;

    /// The defaults, less what follows from the target and from fast maths.
    fn unsettled() -> Options {
        Options {
            backend: Target::Ptx(Options::DEFAULT_PROCESSOR).backend(),
            front: front::Options::default(),
            emit: Emit::default(),
            line_info: false,
            reports_resources: false,
            verifies: false,
            prints_passes: false,
            times_passes: false,
            lists_dependencies: false,
            names_virtual_target: false,
            contracts: None,
            linked_files: Vec::new(),
            level: Level::default(),
            names_target: false,
            language: None,
            default_language: Language::default(),
            features: Vec::new(),
            hides_warnings: false,
            restricts_pointers: false,
            flushes_denormals: None,
            divides_exactly: None,
            takes_roots_exactly: None,
            insists_on_ieee: false,
            max_registers: None,
        }
    }

    /// Every argument must be an option.
    pub fn parse(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Options, OptionError> {
        let (options, others) = Options::parse_known(arguments)?;
        others.first().map_or(Ok(options), |other| Err(OptionError(format!("`{other}` is not a known option"))))
    }

    /// Gives the options, and the arguments that are not among them.
    pub fn parse_known(
        arguments: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(Options, Vec<String>), OptionError> {
        let mut options = Options::unsettled();
        let (mut arguments, mut others) = (arguments.into_iter(), Vec::new());
        while let Some(argument) = arguments.next() {
            let argument = argument.as_ref().trim_start();
            let Some((spelling, attached)) = find_spelling(argument) else {
                others.push(argument.to_owned());
                continue;
            };
            let next = if attached.is_none() && spelling.argument.is_needed() { arguments.next() } else { None };
            let outcome = match attached.or(next.as_ref().map(AsRef::as_ref)) {
                None if spelling.argument.is_needed() => Err("it needs a value".to_owned()),
                value => (spelling.apply)(&mut options, value.unwrap_or("")),
            };
            outcome.map_err(|cause| OptionError(format!("option `{argument}`: {cause}")))?;
        }
        options.settle_floats();
        options.settle_target()?;
        Ok((options, others))
    }

    fn settle_floats(&mut self) {
        let float = &mut self.front.float;
        let is_exact = !float.fast_math && !self.front.opencl.is_relaxed;
        float.flush_denormals = self.flushes_denormals.unwrap_or(float.fast_math);
        float.approximate_division = !self.divides_exactly.unwrap_or(is_exact);
        float.approximate_square_root = !self.takes_roots_exactly.unwrap_or(is_exact);
        self.contracts = self.contracts.or(float.fast_math.then_some(true));
        self.insists_on_ieee |= [self.divides_exactly, self.takes_roots_exactly].contains(&Some(true));
    }

    fn settle_target(&mut self) -> Result<(), OptionError> {
        if !self.features.is_empty() {
            self.backend = self.backend.with_features(&self.features.join(",")).map_err(OptionError)?;
        }
        (self.front.arch, self.front.arch_suffix) = self.backend.cuda_arch();
        self.front.device = self.backend.device();
        Ok(())
    }

    /// The target, which is `sm_75` unless an option names another.
    pub fn target(&self) -> Target {
        self.backend.target()
    }

    /// What a compile gives.
    pub fn emit(&self) -> Emit {
        self.emit
    }

    /// Does what `--emit` does.
    pub fn set_emit(&mut self, emit: Emit) {
        self.emit = emit;
    }

    /// Asks for [`Compiled::dependencies`](crate::Compiled::dependencies).
    pub fn list_dependencies(&mut self) {
        self.lists_dependencies = true;
    }

    /// Whether the target was named as `compute_NN`, or not at all.
    pub fn names_virtual_target(&self) -> bool {
        self.names_virtual_target || !self.names_target
    }

    /// Whether an option chose the target.
    pub fn names_target(&self) -> bool {
        self.names_target
    }

    /// Whether an option chose the language, so that the file's extension need not.
    pub fn names_language(&self) -> bool {
        self.language.is_some()
    }

    /// Sets the language of programs whose name has no known extension, or CUDA's. It starts as CUDA C++.
    pub fn set_default_language(&mut self, language: Language) {
        self.default_language = language;
    }

    /// The language of a program with this name.
    pub fn language_of(&self, program: &str) -> Language {
        // Clients of hipRTC call their HIP programs `.cu` too.
        let named = || Language::of_file(program).filter(|&language| language != Language::Cuda);
        self.language.or_else(named).unwrap_or(self.default_language)
    }

    /// The C++ front end's options for a program in this language.
    pub(crate) fn front_for(&self, language: Language) -> Cow<'_, front::Options> {
        let mut front = Cow::Borrowed(&self.front);
        if language != Language::Cuda {
            front.to_mut().dialect = language.dialect();
        }
        if self.emit == Emit::Module {
            front.to_mut().relocatable = true;
        } else if self.front.relocatable && language != Language::OpenCl {
            front.to_mut().keeps_convention = true;
        }
        if language == Language::OpenCl {
            front.to_mut().default_execution_space = front::ExecutionSpace::Device;
            // OpenCL allows an error of a few ulps, and these targets take some thirty instructions to have none.
            if self.front.device.family == front::Family::TeraScale && !self.insists_on_ieee {
                let float = &mut front.to_mut().float;
                (float.approximate_division, float.approximate_square_root) = (true, true);
            }
        }
        front
    }

    /// Asks for a template to be instantiated and named, as `--instantiate` does.
    pub fn add_name_expression(&mut self, expression: &str) {
        self.front.name_expressions.push(expression.to_owned());
    }

    /// The templates that are asked for, in order.
    pub fn name_expressions(&self) -> &[String] {
        &self.front.name_expressions
    }

    pub(crate) fn shows(&self, severity: Severity) -> bool {
        severity == Severity::Error || !self.hides_warnings
    }

    pub(crate) fn optimizer(&self) -> warpsmith_opt::Options {
        warpsmith_opt::Options { level: self.level, machine: self.backend.machine() }
    }

    pub(crate) fn apply_to_kernel(&self, kernel: &mut Function) {
        let attributes = &mut kernel.attributes;
        if attributes.max_threads.is_none() {
            attributes.max_registers = attributes.max_registers.or(self.max_registers);
        }
        for param in kernel.signature.params.iter_mut().filter(|param| param.ty == Type::Ptr) {
            param.no_alias |= self.restricts_pointers;
        }
    }
}

/// The option that an argument spells, and the value that is attached to it.
fn find_spelling(argument: &str) -> Option<(&'static Spelling, Option<&str>)> {
    let (name, value) =
        argument.split_once(['=', ' ']).map_or((argument, None), |(name, value)| (name, Some(value.trim())));
    let named = SPELLINGS.iter().find(|spelling| spelling.names.contains(&name));
    let named = named.filter(|spelling| value.is_none() || spelling.argument != Argument::None);
    named.map(|spelling| (spelling, value)).or_else(|| {
        let mut joinable = SPELLINGS.iter().filter(|spelling| matches!(spelling.argument, Argument::Joined(_)));
        joinable.find_map(|spelling| Some((spelling, Some(argument.strip_prefix(spelling.names[0])?))))
    })
}

#[cfg(test)]
mod tests {
    use warpsmith_front_cxx::MacroOption;

    use super::*;

    #[test]
    fn values_may_be_joined_attached_or_separate() {
        let options = Options::parse([
            "-DA=1",
            "-D",
            "B",
            "-D C=x y",
            "--define-macro=D",
            "-Ia=b",
            "-I",
            "c d",
            "-arch",
            "compute_90a",
        ]);
        let front = options.unwrap().front;
        assert_eq!(front.macros, ["A=1", "B", "C=x y", "D"].map(|text| MacroOption::Define(text.into())));
        assert_eq!(
            (front.include_folders, front.arch, front.arch_suffix),
            (vec!["a=b".into(), "c d".into()], 900, Some('a'))
        );
    }

    #[test]
    fn other_options_refine_fast_math_from_either_side() {
        let mut arguments = ["--use_fast_math", "--prec-div=true", "-ftz=0", "--fmad=false"];
        for _ in 0..2 {
            let float = Options::parse(arguments).unwrap().front.float;
            assert!(float.fast_math && float.approximate_square_root);
            assert!(!float.approximate_division && !float.flush_denormals && !float.contract);
            arguments.reverse();
        }
    }

    #[test]
    fn faults_name_the_option() {
        for (argument, cause) in [
            ("--frobnicate", "`--frobnicate` is not a known option"),
            ("--ftz=maybe", "option `--ftz=maybe`: expected true or false"),
            ("--std", "option `--std`: it needs a value"),
            ("-O7", "option `-O7`: expected 0, 1, 2 or 3"),
            ("-optix-ir", "option `-optix-ir`: warpsmith makes no OptiX IR"),
        ] {
            assert_eq!(Options::parse([argument]).unwrap_err().to_string(), cause);
        }
    }
}
