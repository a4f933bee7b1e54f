//! Reads what a code object's MessagePack note says of each kernel.

use rmpv::Value;
use warpsmith_isa_gcn::graphics::STAGE_KEY;
use warpsmith_launch::Signature;

pub struct Kernel {
    pub name: String,
    /// The name of its descriptor.
    pub symbol: String,
    pub parameters: Vec<Parameter>,
    pub kernarg_bytes: u32,
    pub most_threads: u32,
    pub required_threads: Option<Vec<u32>>,
    /// Which kind of shader it is, if it is one.
    pub stage: Option<String>,
}

pub struct Parameter {
    pub offset: u32,
    pub size: u32,
    /// Such as `by_value` or `hidden_block_count_x`.
    pub kind: String,
    pub pointee_alignment: u32,
}

impl Parameter {
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}

impl Kernel {
    pub fn signature(&self) -> Signature {
        let visible = self.parameters.iter().filter(|parameter| !parameter.is_hidden());
        Signature {
            name: self.name.clone(),
            parameter_bytes: visible.map(|parameter| parameter.size as usize).collect(),
        }
    }
}

fn as_u32(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn number(map: &Value, key: &str) -> Result<u32, String> {
    as_u32(&map[key]).ok_or_else(|| format!("the metadata lacks the number `{key}`"))
}

fn text(map: &Value, key: &str) -> Result<String, String> {
    map[key].as_str().map(str::to_owned).ok_or_else(|| format!("the metadata lacks the string `{key}`"))
}

fn list<'a>(map: &'a Value, key: &str) -> &'a [Value] {
    map[key].as_array().map_or(&[], Vec::as_slice)
}

/// The kernels, and the formats of `printf`.
pub fn parse(mut note: &[u8]) -> Result<(Vec<Kernel>, Vec<String>), String> {
    let root = rmpv::decode::read_value_with_max_depth(&mut note, 32);
    let root = root.map_err(|error| format!("the metadata is not MessagePack: {error}"))?;
    let parameter = |map: &Value| {
        let offset = number(map, ".offset")?;
        let size = number(map, ".size")?;
        let kind = text(map, ".value_kind")?;
        Ok(Parameter { offset, size, kind, pointee_alignment: as_u32(&map[".pointee_align"]).unwrap_or(1).max(1) })
    };
    let kernel = |map: &Value| {
        Ok(Kernel {
            name: text(map, ".name")?,
            symbol: text(map, ".symbol")?,
            parameters: list(map, ".args").iter().map(parameter).collect::<Result<_, String>>()?,
            kernarg_bytes: number(map, ".kernarg_segment_size")?,
            stage: text(map, STAGE_KEY).ok(),
            most_threads: number(map, ".max_flat_workgroup_size")?,
            required_threads: map[".reqd_workgroup_size"]
                .as_array()
                .map(|list| list.iter().filter_map(as_u32).collect()),
        })
    };
    let formats = list(&root, "amdhsa.printf").iter().filter_map(Value::as_str).map(str::to_owned).collect();
    Ok((list(&root, "amdhsa.kernels").iter().map(kernel).collect::<Result<_, String>>()?, formats))
}
