//! Carries out a `run` comment: `name<<<grid, block>>>(i32[1, 2] -> [2, 4], f32 0.5, u8[0; 64])`.

use half::{bf16, f16};
use warpsmith::launch::{Argument, Buffer, Element, Expectation, Launch, cuda};
use warpsmith::{Compiled, Target, sim};

const ELEMENTS: [Element; 13] = {
    use Element::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, Bf16, F32, F64]
};

pub fn is_on_gpu() -> bool {
    std::env::var("WARPSMITH_DEVICE").is_ok_and(|device| device == "gpu")
}

/// Gives what the kernel printed.
pub fn run(directive: &str, compiled: &Compiled, target: Target) -> Result<String, String> {
    let mut launch = parse_launch(directive).ok_or("the `run` comment is malformed")?;
    let printed = execute(compiled, target, &mut launch).and_then(|printed| launch.check().map(|_| printed));
    printed.map_err(|error| error.to_string())
}

/// A GPU prints by itself.
fn execute(compiled: &Compiled, target: Target, launch: &mut Launch) -> Result<String, sim::Error> {
    if target.is_ptx() && is_on_gpu() {
        let kernels = sim::ptx::Module::parse("kernel.ptx", &compiled.text)?.kernels();
        return cuda::run(&compiled.text, &kernels, launch).map(|()| String::new());
    }
    let report = target.simulate("kernel", compiled.bytes(), launch, &sim::Options::default())?;
    report.fault.map_or(Ok(report.printed), Err)
}

/// Splits at the commas that no bracket encloses.
fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |mark: char| {
        depth += i32::from(matches!(mark, '[' | '(')) - i32::from(matches!(mark, ']' | ')'));
        mark == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|item| !item.is_empty())
}

fn parse_shape(text: &str) -> Option<[u32; 3]> {
    let mut shape = [1; 3];
    for (size, number) in shape.iter_mut().zip(split_list(text.trim_matches(['(', ')']))) {
        *size = number.parse().ok()?;
    }
    Some(shape)
}

fn parse_launch(text: &str) -> Option<Launch> {
    let (name, rest) = text.split_once("<<<")?;
    let (shapes, arguments) = rest.split_once(">>>(")?;
    let mut shapes = split_list(shapes);
    let mut launch = Launch {
        kernel: Some(name.to_owned()),
        grid: parse_shape(shapes.next()?)?,
        block: parse_shape(shapes.next()?)?,
        shared_bytes: shapes.next().map_or(Some(0), |bytes| bytes.parse().ok())?,
        ..Launch::default()
    };
    for argument in split_list(arguments.strip_suffix(')')?) {
        let argument = parse_argument(argument, &mut launch.buffers)?;
        launch.arguments.push(argument);
    }
    Some(launch)
}

fn parse_argument(text: &str, buffers: &mut Vec<Buffer>) -> Option<Argument> {
    let (name, rest) = text.split_at(text.find([' ', '['])?);
    if name == "local" {
        return Some(Argument::Local { bytes: rest.trim().parse().ok()? });
    }
    let element = ELEMENTS.into_iter().find(|element| format!("{element:?}").eq_ignore_ascii_case(name))?;
    if let Some(value) = rest.strip_prefix(' ') {
        return Some(Argument::scalar(&parse_values(element, value)?));
    }
    let (initial, expected) = rest.split_once("->").map_or((rest, None), |(initial, after)| (initial, Some(after)));
    let mut buffer = Buffer::new(&format!("buffer{}", buffers.len()), element, parse_values(element, initial)?);
    if let Some(expected) = expected {
        let (values, tolerance) = expected.split_once('~').unwrap_or((expected, "0"));
        let bytes = parse_values(element, values).filter(|bytes| bytes.len() == buffer.bytes.len())?;
        buffer.expectation = Some(Expectation { element, bytes, rtol: tolerance.trim().parse().ok()?, atol: 0.0 });
    }
    buffers.push(buffer);
    Some(Argument::buffer(buffers.len() - 1, 0))
}

/// Each item is a number, `number; count` or `first..end`.
fn parse_values(element: Element, text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in split_list(text.trim().trim_matches(['[', ']'])) {
        if let Some((first, end)) = item.split_once("..") {
            for number in first.parse::<i64>().ok()?..end.parse().ok()? {
                bytes.extend(encode(element, &number.to_string())?);
            }
        } else {
            let (number, count) = item.split_once(';').unwrap_or((item, "1"));
            bytes.extend(encode(element, number.trim())?.repeat(count.trim().parse().ok()?));
        }
    }
    Some(bytes)
}

fn encode(element: Element, number: &str) -> Option<Vec<u8>> {
    let bits: u64 = match (number.strip_prefix("0x"), element) {
        (Some(digits), _) => u64::from_str_radix(digits, 16).ok()?,
        (_, Element::F16) => f16::from_f64(number.parse().ok()?).to_bits().into(),
        (_, Element::Bf16) => bf16::from_f64(number.parse().ok()?).to_bits().into(),
        (_, Element::F32) => number.parse::<f32>().ok()?.to_bits().into(),
        (_, Element::F64) => number.parse::<f64>().ok()?.to_bits(),
        _ => number.parse::<i128>().ok()? as u64,
    };
    Some(bits.to_le_bytes()[..element.bytes()].to_vec())
}
