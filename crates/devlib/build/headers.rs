//! Writes the table of built-in headers.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;

/// CUDA's headers whose contents are visible with no include.
const EMPTY_CUDA_HEADERS: &[&str] = &[
    "builtin_types.h",
    "common_functions.h",
    "crt/host_defines.h",
    "cuda_runtime.h",
    "cuda_runtime_api.h",
    "device_atomic_functions.h",
    "device_double_functions.h",
    "device_functions.h",
    "device_launch_parameters.h",
    "device_types.h",
    "driver_types.h",
    "host_defines.h",
    "math_functions.h",
    "vector_functions.h",
    "vector_types.h",
];

/// The same of HIP's, under `hip/`.
const EMPTY_HIP_HEADERS: &[&str] = &[
    "device_functions.h",
    "hip_common.h",
    "hip_runtime_api.h",
    "hip_vector_types.h",
    "hip_version.h",
    "math_functions.h",
];

/// The same of C++'s.
const EMPTY_CXX_HEADERS: &[&str] = &["initializer_list", "new"];

/// What a program can have removed from the library. Each has an empty header under `without/`, which the header of the
/// type includes if a macro asks for that.
const REMOVABLE: &[&str] = &[
    "half_conversions",
    "half_operators",
    "half2_operators",
    "bfloat16_conversions",
    "bfloat16_operators",
    "bfloat162_operators",
];

/// Each file's name and text.
fn files(folder: &str) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.push((entry.file_name().to_string_lossy().into_owned(), fs::read_to_string(entry.path())?));
    }
    Ok(files)
}

/// CUDA's and HIP's headers are taken even where an include folder has the same name. The others are not, and neither are the
/// cooperative groups, of which a toolkit has more.
pub fn write(rust: &mut String) -> Result<(), Box<dyn Error>> {
    let mut headers = BTreeMap::new();
    headers.extend(EMPTY_CUDA_HEADERS.iter().map(|&name| (name.to_owned(), (String::new(), true))));
    headers.extend(EMPTY_CXX_HEADERS.iter().map(|&name| (name.to_owned(), (String::new(), false))));
    headers.extend(REMOVABLE.iter().map(|name| (format!("without/{name}"), (String::new(), true))));
    headers.extend(files("include/cuda")?.into_iter().map(|(name, text)| (name, (text, true))));
    let hip = EMPTY_HIP_HEADERS.iter().map(|&name| (name.to_owned(), String::new())).chain(files("include/hip")?);
    headers.extend(hip.map(|(name, text)| (format!("hip/{name}"), (text, true))));
    for name in ["", "/reduce", "/scan"].map(|part| format!("cooperative_groups{part}.h")) {
        headers.insert(name, (fs::read_to_string("include/cooperative_groups.h")?, false));
    }
    for (name, text) in files("include/c")? {
        headers.insert(format!("c{}", name.trim_end_matches(".h")), (format!("#include <{name}>\n"), false));
        headers.insert(name, (text, false));
    }

    let mut map = phf_codegen::Map::new();
    for (name, header) in &headers {
        map.entry(name.as_str(), format!("{header:?}"));
    }
    Ok(writeln!(rust, "static HEADERS: phf::Map<&str, (&str, bool)> = {};", map.build())?)
}
