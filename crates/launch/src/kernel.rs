//! Finds the kernel that a launch names, and checks the arguments against its parameters.

use cpp_demangle::{DemangleOptions, Symbol};

use crate::{Argument, Error, Launch};

/// A kernel as its callers see it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub parameter_bytes: Vec<usize>,
}

impl Signature {
    /// Whether the source would call this kernel `name`, with or without its template arguments.
    fn has_plain_name(&self, name: &str) -> bool {
        let options = DemangleOptions::new().no_params().no_return_type();
        let symbol = Symbol::new(self.name.as_bytes()).ok().filter(|_| self.name.starts_with("_Z"));
        let Some(plain) = symbol.and_then(|symbol| symbol.demangle_with_options(&options).ok()) else { return false };
        let (plain, name) = (plain.replace(' ', ""), name.replace(' ', ""));
        plain == name || plain.split('<').next() == Some(&name)
    }
}

impl Launch {
    /// The index among `kernels` of the one to launch, once the arguments are known to fit it.
    pub fn choose_kernel(&self, kernels: &[Signature]) -> Result<usize, Error> {
        let matching = |test: &dyn Fn(&Signature) -> bool| -> Vec<usize> {
            (0..kernels.len()).filter(|&index| test(&kernels[index])).collect()
        };
        let mut found = matching(&|kernel| self.kernel.as_ref().is_none_or(|name| *name == kernel.name));
        if let (Some(name), []) = (&self.kernel, found.as_slice()) {
            found = matching(&|kernel| kernel.has_plain_name(name));
        }
        if let [index] = found[..] {
            return self.check_arguments(&kernels[index]).map(|()| index);
        }
        let names = kernels.iter().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>().join(", ");
        Err(Error::new(match &self.kernel {
            _ if kernels.is_empty() => "the module has no kernel".to_owned(),
            None => format!("the launch must say which \"kernel\" to run; the module has {names}"),
            Some(name) if found.is_empty() => format!("there is no kernel '{name}'; the module has {names}"),
            Some(name) => format!("more than one kernel is called '{name}'; use one of the names {names}"),
        }))
    }

    fn check_arguments(&self, kernel: &Signature) -> Result<(), Error> {
        let name = &kernel.name;
        let wanted = kernel.parameter_bytes.len();
        let given = self.arguments.len();
        if wanted != given {
            return Err(Error::new(format!("kernel '{name}' takes {wanted} arguments, but the launch gives {given}")));
        }
        for (index, (argument, &size)) in self.arguments.iter().zip(&kernel.parameter_bytes).enumerate() {
            let given = match argument {
                Argument::Value { bytes, .. } if bytes.len() != size => format!("has {}", bytes.len()),
                Argument::Local { .. } if size != 4 && size != 8 => "is a pointer".to_owned(),
                _ => continue,
            };
            return Err(Error::new(format!("kernel '{name}' takes {size} bytes there, but args[{index}] {given}")));
        }
        Ok(())
    }
}
