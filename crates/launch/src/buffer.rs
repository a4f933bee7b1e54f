//! Device buffers, and their comparison with expected values.

use crate::element::{Element, Number};

#[derive(Debug, Clone)]
pub struct Buffer {
    pub name: String,
    pub element: Element,
    /// The contents: before the launch until it has run, and after it from then on.
    pub bytes: Vec<u8>,
    pub expectation: Option<Expectation>,
}

/// What a buffer must hold after the launch. A float is right when `|got - want| <= atol + rtol * |want|`.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub element: Element,
    pub bytes: Vec<u8>,
    pub rtol: f64,
    pub atol: f64,
}

impl Expectation {
    fn accepts(&self, got: Number, want: Number) -> bool {
        match (got, want) {
            (Number::Float(got), Number::Float(want)) if want.is_nan() => got.is_nan(),
            (Number::Float(got), Number::Float(want)) if want.is_finite() => {
                (got - want).abs() <= self.atol + self.rtol * want.abs()
            }
            _ => got == want,
        }
    }
}

impl Buffer {
    pub fn new(name: &str, element: Element, bytes: Vec<u8>) -> Buffer {
        Buffer { name: name.to_owned(), element, bytes, expectation: None }
    }

    /// Says how the contents differ from the expectation, if they do.
    pub(crate) fn mismatch(&self) -> Option<String> {
        let expectation = self.expectation.as_ref()?;
        let (element, size) = (expectation.element, expectation.element.bytes());
        let pairs = self.bytes.chunks_exact(size).zip(expectation.bytes.chunks_exact(size));
        let mut wrong = pairs
            .map(|(got, want)| (element.decode(got), element.decode(want)))
            .enumerate()
            .filter(|&(_, (got, want))| !expectation.accepts(got, want));
        let (index, (got, want)) = wrong.next()?;
        let (count, total) = (1 + wrong.count(), self.bytes.len() / size);
        Some(format!("{}[{index}] is {got}, but {want} is expected ({count} of {total} elements differ)", self.name))
    }
}

/// Floats uniform in [-1, 1), or integers in 0..100. `None` if the host has no room.
pub(crate) fn random_bytes(element: Element, length: usize, seed: u64) -> Option<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(seed);
    // On a grid that the type holds exactly, so that nothing rounds up to 1.
    let steps: i64 = match element {
        Element::Bf16 => 1 << 8,
        Element::F16 => 1 << 11,
        Element::F32 => 1 << 24,
        _ => 1 << 53,
    };
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length * element.bytes()).ok()?;
    for _ in 0..length {
        let number = match element {
            Element::Bool => Number::Integer(random.bool().into()),
            _ if element.is_float() => Number::Float(random.i64(-steps..steps) as f64 / steps as f64),
            _ => Number::Integer(random.i64(0..100).into()),
        };
        element.encode(number, &mut bytes);
    }
    Some(bytes)
}
