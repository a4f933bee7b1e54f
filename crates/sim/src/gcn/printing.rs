//! Prints the records that a kernel has left in its `printf` buffer, as the runtimes of HIP and of OpenCL do.

use crate::libc::{self, Arguments};

const CAPACITY: u32 = 1 << 20;
/// Those are the bytes that are taken, and the capacity.
const HEADER_BYTES: usize = 8;
/// How each of HIP's formats starts in the metadata. A key and a comma follow.
const HIP_PREFIX: &str = "0:0:";

pub fn empty_buffer() -> Vec<u8> {
    let mut bytes = [0, CAPACITY].map(u32::to_le_bytes).concat();
    bytes.resize(HEADER_BYTES + CAPACITY as usize, 0);
    bytes
}

struct Record<'a> {
    rest: &'a [u8],
    /// Those of the arguments that are left. With none, each takes eight bytes.
    sizes: std::vec::IntoIter<usize>,
}

impl Record<'_> {
    fn number(&mut self, size: usize) -> Option<u64> {
        Some(self.rest.split_off(..size)?.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.rest.iter().position(|&byte| byte == 0)?;
        let size = self.sizes.next().unwrap_or((length + 1).next_multiple_of(8));
        Some(String::from_utf8_lossy(self.rest.split_off(..size)?.get(..length)?).into_owned())
    }
}

impl Arguments for Record<'_> {
    type Error = ();

    fn next(&mut self, _: usize) -> Result<u64, ()> {
        let size = self.sizes.next().unwrap_or(8);
        self.number(size).ok_or(())
    }

    fn next_string(&mut self, _: usize) -> Result<String, ()> {
        self.text().ok_or(())
    }
}

/// Appends what the records say. `None` if one is malformed.
pub fn print(buffer: &[u8], formats: &[String], out: &mut String) -> Option<()> {
    let mut all = Record { rest: buffer, sizes: Vec::new().into_iter() };
    let taken = all.number(4)? as usize;
    all.rest = buffer.get(HEADER_BYTES..HEADER_BYTES + taken)?;
    let is_hip = formats.first()?.starts_with(HIP_PREFIX);
    while !all.rest.is_empty() {
        let first = all.number(4)? as usize;
        let (format, mut record) = if is_hip {
            hip_record(first, &mut all.rest, formats)
        } else {
            opencl_record(first, &mut all.rest, formats)
        }?;
        libc::printf(out, &format, &mut record).ok()?;
    }
    Some(())
}

fn hip_record<'a>(control: usize, rest: &mut &'a [u8], formats: &[String]) -> Option<(String, Record<'a>)> {
    let mut record = Record { rest: rest.split_off(..(control >> 2).checked_sub(4)?)?, sizes: Vec::new().into_iter() };
    if control & 2 == 0 {
        return Some((record.text()?, record));
    }
    let prefix = format!("{HIP_PREFIX}{:x},", record.number(8)?);
    Some((formats.iter().find_map(|format| format.strip_prefix(&prefix))?.to_owned(), record))
}

fn opencl_record<'a>(number: usize, rest: &mut &'a [u8], formats: &[String]) -> Option<(String, Record<'a>)> {
    let prefix = format!("{number}:");
    let (sizes, format) = formats.iter().find_map(|format| format.strip_prefix(&prefix))?.rsplit_once(':')?;
    let sizes =
        sizes.split(':').skip(1).map(|size| size.parse::<u16>().ok().map(usize::from)).collect::<Option<Vec<_>>>()?;
    let record = Record { rest: rest.split_off(..sizes.iter().sum::<usize>())?, sizes: sizes.into_iter() };
    Some((format.replace("\\n", "\n").replace("\\72", ":"), record))
}
