//! Reads a launch file. Each part stays raw JSON until it is examined, so that every error has a position.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::value::StrDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use warpsmith_base::{Diagnostic, SourceMap, Text, read_file};

use crate::buffer::random_bytes;
use crate::element::Number;
use crate::{Argument, Buffer, Element, Error, Expectation, Launch, Pointer, npy};

/// The most that the buffers given by `len` may hold together.
const FILLED_BYTES: usize = 8 << 30;

type Raw<'a> = &'a RawValue;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a launch object")]
struct LaunchSpec<'a> {
    kernel: Option<String>,
    #[serde(borrow)]
    grid: Raw<'a>,
    block: Raw<'a>,
    #[serde(default)]
    shared_bytes: u32,
    #[serde(default)]
    buffers: Entries<'a>,
    #[serde(default)]
    args: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a buffer object")]
struct BufferSpec<'a> {
    #[serde(borrow)]
    file: Option<Raw<'a>>,
    dtype: Option<Element>,
    len: Option<usize>,
    fill: Option<Fill>,
    expect: Option<Raw<'a>>,
    #[serde(default)]
    rtol: f64,
    #[serde(default)]
    atol: f64,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Fill {
    Zero,
    Random,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AddressSpec<'a> {
    #[serde(borrow)]
    buffer: Raw<'a>,
    #[serde(default)]
    offset: i64,
    at: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BytesSpec<'a> {
    #[serde(borrow)]
    bytes: Raw<'a>,
    #[serde(default)]
    pointers: Vec<Raw<'a>>,
}

/// An object's entries in order, with any repeated keys.
#[derive(Default)]
struct Entries<'a>(Vec<(String, Raw<'a>)>);

impl<'de: 'a, 'a> Deserialize<'de> for Entries<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl Launch {
    pub fn read(path: &Path) -> Result<Launch, Error> {
        Launch::read_with_arrays(path).map(|(launch, _)| launch)
    }

    /// Also gives the paths of the `.npy` files that were read.
    pub fn read_with_arrays(path: &Path) -> Result<(Launch, Vec<PathBuf>), Error> {
        let text = read_file(path)
            .and_then(|bytes| String::from_utf8(bytes).map_err(|_| std::io::Error::other("it is not UTF-8 text")))
            .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
        Reader::new(&text, path).launch()
    }

    /// Reads `text` as if it were the file `path`: the files that it names are relative to that.
    pub fn parse(text: &str, path: &Path) -> Result<Launch, Error> {
        Reader::new(text, path).launch().map(|(launch, _)| launch)
    }
}

struct Reader<'a> {
    text: &'a str,
    path: &'a Path,
    buffers: Vec<Buffer>,
    buffer_numbers: HashMap<String, usize>,
    filled_bytes: usize,
    arrays: Vec<PathBuf>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, path: &'a Path) -> Reader<'a> {
        let text = text.trim_start_matches('\u{feff}');
        Reader { text, path, buffers: Vec::new(), buffer_numbers: HashMap::new(), filled_bytes: 0, arrays: Vec::new() }
    }

    /// An error at the start of `part`, which is a slice of the file.
    fn error_in(&self, part: &str, cause: impl fmt::Display) -> Error {
        let mut sources = SourceMap::default();
        let file = sources.add(Text::copy_of(&self.path.to_string_lossy()), Text::copy_of(self.text));
        let span = sources.start(file).offset(part.as_ptr().addr() - self.text.as_ptr().addr());
        Error::located(&Diagnostic::error(span, cause.to_string()), &sources)
    }

    fn error(&self, value: Raw<'a>, cause: impl fmt::Display) -> Error {
        self.error_in(value.get(), cause)
    }

    fn decode<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Error> {
        serde_json::from_str(part).map_err(|error| {
            let line: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = part.floor_char_boundary(line + error.column().saturating_sub(1));
            let message = error.to_string();
            self.error_in(&part[offset..], message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
        })
    }

    fn launch(mut self) -> Result<(Launch, Vec<PathBuf>), Error> {
        let spec: LaunchSpec = self.decode(self.text)?;
        let (grid, dimensions) = self.extents(spec.grid)?;
        let (block, _) = self.extents(spec.block)?;
        for (name, value) in spec.buffers.0 {
            let buffer = self.buffer(name, value)?;
            self.buffers.push(buffer);
        }
        let arguments = spec.args.iter().map(|value| self.argument(value)).collect::<Result<_, _>>()?;
        let LaunchSpec { kernel, shared_bytes, .. } = spec;
        Ok((Launch { kernel, grid, block, dimensions, shared_bytes, buffers: self.buffers, arguments }, self.arrays))
    }

    fn extents(&self, value: Raw<'a>) -> Result<([u32; 3], u32), Error> {
        let given: Vec<u32> = self.decode(value.get())?;
        if !(1..=3).contains(&given.len()) || given.contains(&0) {
            return Err(self.error(value, "expected one to three numbers, each at least 1"));
        }
        Ok((std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)), given.len() as u32))
    }

    fn buffer(&mut self, name: String, value: Raw<'a>) -> Result<Buffer, Error> {
        if name.is_empty() || name.contains(|c: char| c.is_control() || "/\\:".contains(c)) {
            return Err(self.error(value, format!("the buffer name {name:?} cannot be the name of a file")));
        }
        if self.buffer_numbers.insert(name.clone(), self.buffers.len()).is_some() {
            return Err(self.error(value, format!("there are two buffers called '{name}'")));
        }
        let spec: BufferSpec = self.decode(value.get())?;
        if spec.rtol < 0.0 || spec.atol < 0.0 {
            return Err(self.error(value, "a tolerance cannot be negative"));
        }
        let (element, bytes) = match (spec.file, spec.dtype, spec.len) {
            (Some(file), _, None) if spec.fill.is_none() => self.array(file, spec.dtype)?,
            (None, Some(element), Some(length)) => {
                let size = length.saturating_mul(element.bytes());
                self.filled_bytes = self.filled_bytes.saturating_add(size);
                if self.filled_bytes > FILLED_BYTES {
                    return Err(self.error(value, format!("buffers are limited to {} GiB", FILLED_BYTES >> 30)));
                }
                let bytes = match spec.fill {
                    Some(Fill::Random) => random_bytes(element, length, self.buffers.len() as u64),
                    _ => bytemuck::allocation::try_zeroed_vec(size).ok(),
                };
                (element, bytes.ok_or_else(|| self.error(value, format!("the host has no memory for {size} bytes")))?)
            }
            _ => return Err(self.error(value, "a buffer has either \"file\", or \"dtype\", \"len\" and \"fill\"")),
        };
        let mut buffer = Buffer { name, element, bytes, expectation: None };
        if let Some(file) = spec.expect {
            let (element, bytes) = self.array(file, spec.dtype)?;
            if bytes.len() != buffer.bytes.len() {
                let (expected, held) = (bytes.len(), buffer.bytes.len());
                return Err(self.error(file, format!("this file has {expected} bytes of data, but the buffer {held}")));
            }
            buffer.expectation = Some(Expectation { element, bytes, rtol: spec.rtol, atol: spec.atol });
        }
        Ok(buffer)
    }

    fn array(&mut self, file: Raw<'a>, read_as: Option<Element>) -> Result<(Element, Vec<u8>), Error> {
        let path = self.path.parent().unwrap_or(Path::new("")).join(self.decode::<String>(file.get())?);
        let (stored, bytes) =
            npy::read(&path).map_err(|cause| self.error(file, format!("cannot read {}: {cause}", path.display())))?;
        let element = read_as.unwrap_or(stored);
        if bytes.len() % element.bytes() != 0 {
            return Err(self.error(file, format!("{} bytes are not a whole number of {element}", bytes.len())));
        }
        self.arrays.push(path);
        Ok((element, bytes))
    }

    fn argument(&self, value: Raw<'a>) -> Result<Argument, Error> {
        let Entries(entries) = self.decode(value.get())?;
        let has = |wanted: &str| entries.iter().any(|(key, _)| key == wanted);
        if has("buffer") {
            return match self.address(value)? {
                (buffer, offset, None) => Ok(Argument::buffer(buffer, offset)),
                _ => Err(self.error(value, "\"at\" belongs in the \"pointers\" of a \"bytes\" argument")),
            };
        }
        if has("bytes") {
            return self.aggregate(self.decode(value.get())?);
        }
        let [(key, content)] = &entries[..] else {
            return Err(self.error(value, "expected one key: a type, \"buffer\", \"bytes\", \"local\" or \"null\""));
        };
        match key.as_str() {
            "null" if content.get() == "true" => Ok(Argument::scalar(&[0; 8])),
            "null" => Err(self.error(content, "a null pointer is written {\"null\": true}")),
            "local" => Ok(Argument::Local { bytes: self.decode(content.get())? }),
            _ => match Element::deserialize(StrDeserializer::<serde_json::Error>::new(key)) {
                Ok(element) => self.scalar(element, content),
                Err(_) => Err(self.error(value, format!("'{key}' is not a type or a kind of argument"))),
            },
        }
    }

    fn scalar(&self, element: Element, value: Raw<'a>) -> Result<Argument, Error> {
        let number = match value.get() {
            "true" | "false" if element == Element::Bool => Some(Number::Integer((value.get() == "true").into())),
            text if element.is_float() => text.parse().ok().map(Number::Float),
            text => text.parse().ok().map(Number::Integer),
        };
        let mut bytes = Vec::new();
        let fits = number.is_some_and(|number| {
            element.encode(number, &mut bytes);
            match element.decode(&bytes) {
                Number::Float(rounded) => rounded.is_finite(),
                stored => stored == number,
            }
        });
        if !fits {
            return Err(self.error(value, format!("{} is not a value of type {element}", value.get())));
        }
        Ok(Argument::scalar(&bytes))
    }

    fn address(&self, value: Raw<'a>) -> Result<(usize, i64, Option<usize>), Error> {
        let spec: AddressSpec = self.decode(value.get())?;
        let name: String = self.decode(spec.buffer.get())?;
        match self.buffer_numbers.get(&name) {
            Some(&buffer) => Ok((buffer, spec.offset, spec.at)),
            None => Err(self.error(spec.buffer, format!("there is no buffer called '{name}'"))),
        }
    }

    fn aggregate(&self, spec: BytesSpec<'a>) -> Result<Argument, Error> {
        let digits: String = self.decode(spec.bytes.get())?;
        let bytes = hex::decode(digits).map_err(|cause| self.error(spec.bytes, format!("bad hex: {cause}")))?;
        let pointer = |&value: &Raw<'a>| match self.address(value)? {
            (buffer, offset, Some(at)) if at.saturating_add(8) <= bytes.len() => Ok(Pointer { at, buffer, offset }),
            _ => Err(self.error(value, format!("\"at\" must place the pointer within the {} bytes", bytes.len()))),
        };
        let pointers = spec.pointers.iter().map(pointer).collect::<Result<_, _>>()?;
        Ok(Argument::Value { bytes, pointers })
    }
}
