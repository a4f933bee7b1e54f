//! Writes a code object as assembly text.

use std::collections::BTreeSet;

use warpsmith_isa_gcn::{Decoded, Descriptor, Processor, print, print_dual};

use super::code::{Code, Line};
use super::object::Object;

pub fn text(line: &Line, processor: Processor, label: Option<&str>) -> String {
    let mut out = String::new();
    match &line.decoded {
        Some(Decoded { inst, partner: Some(partner), .. }) => print_dual(inst, partner, processor, &mut out),
        Some(Decoded { inst, .. }) => print(inst, processor, label, &mut out),
        None => out = format!(".long {:#010x}", line.first_word),
    }
    out
}

/// A symbol's name, in quotes unless it is a plain word.
fn quoted(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.$".contains(letter));
    if is_plain { name.to_owned() } else { format!("{name:?}") }
}

pub fn listing(object: &Object, code: &Code) -> String {
    let targets = code.lines.iter().filter_map(Line::branch_target).filter(|&target| code.site(target).is_some());
    let targets: BTreeSet<u64> = targets.collect();
    let label = |address: u64| targets.contains(&address).then(|| format!(".L{address:x}"));
    let mut out = format!("; {}\n\t.text\n", object.processor.name());
    let mut symbols = object.symbols.iter().filter(|symbol| symbol.is_function).peekable();
    let mut end = None;
    for line in &code.lines {
        while let Some(symbol) = symbols.next_if(|symbol| symbol.address <= line.address) {
            out += &format!("\n\t.p2align {}\n{}:\n", symbol.address.trailing_zeros().min(8), quoted(&symbol.name));
            end = (symbol.size > 0).then(|| symbol.address.saturating_add(symbol.size));
        }
        // What follows a function is padding.
        if end.is_some_and(|end| line.address >= end) {
            continue;
        }
        if let Some(label) = label(line.address) {
            out += &format!("{label}:\n");
        }
        let text = text(line, object.processor, line.branch_target().and_then(label).as_deref());
        out += &format!("\t{text:<70} ; {:x}\n", line.address);
    }
    for kernel in &object.kernels {
        if let Some((descriptor, _)) = object.descriptor(kernel) {
            out += "\n\t.rodata\n\t.p2align 6\n";
            let sgprs = descriptor.sgprs.saturating_sub(Descriptor::special_sgprs(object.processor));
            Descriptor { sgprs, ..descriptor }.directives(&quoted(&kernel.name), object.processor, &mut out);
        }
    }
    out
}
