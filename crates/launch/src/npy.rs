//! NumPy's `.npy` files, as flat little-endian bytes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::element::Element;

/// The longest header that NumPy itself reads.
const HEADER_BYTES: usize = 10_000;
/// An array of numbers has a dictionary and a shape.
const HEADER_BRACKETS: usize = 4;

/// The library allocates whatever length a header claims, and takes time exponential in its nesting.
fn check_header(start: &[u8]) -> io::Result<()> {
    let (length, rest) = match start.strip_prefix(b"\x93NUMPY") {
        Some([1, _, a, b, rest @ ..]) => (u16::from_le_bytes([*a, *b]).into(), rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => return Ok(()),
    };
    if length > HEADER_BYTES {
        return Err(io::Error::other(format!("its header is over the limit of {HEADER_BYTES} bytes")));
    }
    if rest.iter().take(length).filter(|byte| b"([{".contains(byte)).count() > HEADER_BRACKETS {
        return Err(io::Error::other("its header is not that of an array of numbers"));
    }
    Ok(())
}

/// Reads an array. Complex numbers come as pairs of floats.
pub(crate) fn read(path: &Path) -> io::Result<(Element, Vec<u8>)> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    (&mut file).take(2 * HEADER_BYTES as u64).read_to_end(&mut start)?;
    check_header(&start)?;
    let mut file = start.chain(file);
    let header = NpyHeader::from_reader(&mut file)?;
    let DType::Plain(scalar) = header.dtype() else {
        return Err(io::Error::other("its elements are records, not numbers"));
    };
    let element = match (scalar.type_char(), scalar.size_field()) {
        (TypeChar::Bool, 1) => Element::Bool,
        (TypeChar::Int, 1) => Element::I8,
        (TypeChar::Int, 2) => Element::I16,
        (TypeChar::Int, 4) => Element::I32,
        (TypeChar::Int, 8) => Element::I64,
        (TypeChar::Uint, 1) => Element::U8,
        (TypeChar::Uint, 2) => Element::U16,
        (TypeChar::Uint, 4) => Element::U32,
        (TypeChar::Uint, 8) => Element::U64,
        (TypeChar::Float, 2) => Element::F16,
        (TypeChar::Float, 4) | (TypeChar::Complex, 8) => Element::F32,
        (TypeChar::Float, 8) | (TypeChar::Complex, 16) => Element::F64,
        _ => return Err(io::Error::other(format!("its element type '{scalar}' is not supported"))),
    };
    if scalar.endianness() == Endianness::Big && element.bytes() > 1 {
        return Err(io::Error::other("it is big-endian"));
    }
    if header.order() == Order::Fortran && header.shape().iter().filter(|&&extent| extent > 1).count() > 1 {
        return Err(io::Error::other("it is in Fortran order, not C order"));
    }
    let promised = header.shape().iter().try_fold(scalar.size_field(), |size, &extent| size.checked_mul(extent));
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if promised != Some(bytes.len() as u64) {
        return Err(io::Error::other(format!("its header does not describe its {} bytes of data", bytes.len())));
    }
    Ok((element, bytes))
}

/// Writes a one-dimensional array. NumPy has no `bf16`, so that is stored as `u16`.
pub(crate) fn write(out: impl Write, element: Element, bytes: &[u8]) -> io::Result<()> {
    match element {
        Element::Bool => write_as(out, bytes, |[byte]| byte != 0),
        Element::I8 => write_as(out, bytes, i8::from_le_bytes),
        Element::U8 => write_as(out, bytes, u8::from_le_bytes),
        Element::I16 => write_as(out, bytes, i16::from_le_bytes),
        Element::U16 | Element::Bf16 => write_as(out, bytes, u16::from_le_bytes),
        Element::I32 => write_as(out, bytes, i32::from_le_bytes),
        Element::U32 => write_as(out, bytes, u32::from_le_bytes),
        Element::I64 => write_as(out, bytes, i64::from_le_bytes),
        Element::U64 => write_as(out, bytes, u64::from_le_bytes),
        Element::F16 => write_as(out, bytes, half::f16::from_le_bytes),
        Element::F32 => write_as(out, bytes, f32::from_le_bytes),
        Element::F64 => write_as(out, bytes, f64::from_le_bytes),
    }
}

fn write_as<T: AutoSerialize, const N: usize>(
    out: impl Write,
    bytes: &[u8],
    decode: fn([u8; N]) -> T,
) -> io::Result<()> {
    let (elements, _) = bytes.as_chunks::<N>();
    let mut writer = WriteOptions::new().default_dtype().shape(&[elements.len() as u64]).writer(out).begin_nd()?;
    writer.extend(elements.iter().copied().map(decode))?;
    writer.finish()
}
