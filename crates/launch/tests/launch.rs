//! Launch files, from text to saved results.

use std::path::Path;

use warpsmith_launch::{Argument, Element, Launch, Signature, Statistics};

fn parse_in(folder: &Path, body: &str) -> Result<Launch, String> {
    let text = format!("{{\"grid\": [2], \"block\": [32, 2],\n{body}}}");
    Launch::parse(&text, &folder.join("launch.json")).map_err(|error| error.to_string())
}

fn parse(body: &str) -> Result<Launch, String> {
    parse_in(Path::new(""), body)
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn arguments_become_bytes() {
    let launch = parse(
        r#""buffers": {"x": {"dtype": "u8", "len": 3}},
        "args": [{"i16": -2}, {"u64": 18446744073709551615}, {"f16": 1}, {"bf16": 1.0}, {"bool": true},
          {"null": true}, {"offset": 4, "buffer": "x"}, {"local": 64},
          {"bytes": "ff0000000000000000", "pointers": [{"at": 1, "buffer": "x"}]}]"#,
    )
    .unwrap();
    assert_eq!((launch.grid, launch.block, launch.dimensions), ([2, 1, 1], [32, 2, 1], 1));
    let encode = |argument: &Argument| argument.bytes(&[0x100]).map_or("local".to_owned(), hex::encode);
    assert_eq!(
        launch.arguments.iter().map(encode).collect::<Vec<_>>().join(" "),
        "feff ffffffffffffffff 003c 803f 01 0000000000000000 0401000000000000 local ff0001000000000000"
    );
}

#[test]
fn errors_are_located() {
    for (body, place, cause) in [
        (r#""blocks": 1"#, "2:8", "unknown field `blocks`"),
        (r#""args": [{"u8": 256}]"#, "2:17", "256 is not a value of type u8"),
        (r#""args": [{"f16": 1e9}]"#, "2:18", "not a value of type f16"),
        (r#""args": [{"i32": 1.5}]"#, "2:18", "not a value of type i32"),
        (r#""args": [{"int": 1}]"#, "2:10", "'int' is not a type"),
        (r#""args": [{"buffer": "é"}]"#, "2:21", "no buffer called 'é'"),
        (r#""args": [{"bytes": "0"}]"#, "2:20", "bad hex"),
        (r#""buffers": {"x": {"file": "missing.npy"}}"#, "2:27", "cannot read missing.npy"),
        (r#""buffers": {"../x": {"dtype": "u8", "len": 1}}"#, "2:21", "cannot be the name of a file"),
        (r#""buffers": {"x": {"dtype": "f64", "len": 99999999999}}"#, "2:18", "limited to 8 GiB"),
        (r#""buffers": {"x": {"dtype": "u8", "len": 1}, "x": {}}"#, "2:50", "two buffers"),
    ] {
        let error = parse(body).unwrap_err();
        assert!(error.starts_with(&format!("launch.json:{place}: error")) && error.contains(cause), "{error}");
    }
    assert!(Launch::parse("", Path::new("empty.json")).unwrap_err().to_string().starts_with("empty.json:1:1"));
}

#[test]
fn saved_buffers_serve_as_expectations() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = parse(r#""buffers": {"x": {"dtype": "f32", "len": 3}}"#).unwrap();
    first.buffers[0].bytes = floats(&[1.0, f32::NAN, f32::INFINITY]);
    first.save(folder.path(), Statistics { instructions: Some(7) }).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("stats.json")).unwrap(), "{\"instructions\":7}\n");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);

    let body = r#""buffers": {"y": {"file": "x.npy", "expect": "x.npy", "rtol": 0.1}}"#;
    let mut second = parse_in(folder.path(), body).unwrap();
    assert_eq!((second.buffers[0].element, second.check()), (Element::F32, Ok(1)));
    second.buffers[0].bytes = floats(&[1.05, -f32::NAN, f32::INFINITY]);
    assert_eq!(second.check(), Ok(1));
    second.buffers[0].bytes = floats(&[1.2, 0.0, f32::MAX]);
    let error = second.check().unwrap_err().to_string();
    assert_eq!(error, "error: y[0] is 1.2, but 1.0 is expected (3 of 3 elements differ)");

    let whole = std::fs::read(folder.path().join("x.npy")).unwrap();
    std::fs::write(folder.path().join("x.npy"), &whole[..whole.len() - 4]).unwrap();
    assert!(parse_in(folder.path(), body).unwrap_err().contains("does not describe its 8 bytes"));
}

#[test]
fn random_fill_is_repeatable_and_in_range() {
    let body = r#""buffers": {"x": {"dtype": "f32", "len": 999, "fill": "random"}}"#;
    let bytes = parse(body).unwrap().buffers.remove(0).bytes;
    assert_eq!(bytes, parse(body).unwrap().buffers[0].bytes);
    let values: Vec<f32> = bytes.as_chunks().0.iter().map(|chunk| f32::from_le_bytes(*chunk)).collect();
    assert!(values.iter().all(|value| (-1.0..1.0).contains(value)) && values.iter().any(|value| *value < -0.9));
}

#[test]
fn kernels_are_found_by_plain_or_mangled_name() {
    let kernels = ["_Z4fillIiEvT_", "_Z4fillIfEvT_", "_ZN2ns5scaleEi", "plain"]
        .map(|name| Signature { name: name.to_owned(), parameter_bytes: vec![4] });
    let choose = |name: &str, argument: &str| {
        let launch = parse(&format!(r#""kernel": "{name}", "args": [{{"{argument}": 1}}]"#)).unwrap();
        launch.choose_kernel(&kernels).map_err(|error| error.to_string())
    };
    assert_eq!(choose("plain", "i32"), Ok(3));
    assert_eq!(choose("ns::scale", "i32"), Ok(2));
    assert_eq!(choose("fill<float>", "i32"), Ok(1));
    assert!(choose("fill", "i32").unwrap_err().contains("more than one"));
    assert!(choose("other", "i32").unwrap_err().contains("no kernel 'other'"));
    assert!(choose("plain", "i64").unwrap_err().contains("args[0] has 8"));
}

#[test]
fn a_header_that_would_take_gigabytes_or_hours_is_refused() {
    let nested = [&b"\x93NUMPY\x01\x00\x40\x00"[..], &[b'['; 0x40]].concat();
    for (bytes, cause) in [(&b"\x93NUMPY\x02\x00\xff\xff\xff\xff{"[..], "10000 bytes"), (&nested, "array of numbers")] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("x.npy"), bytes).unwrap();
        assert!(parse_in(folder.path(), r#""buffers": {"x": {"file": "x.npy"}}"#).unwrap_err().contains(cause));
    }
}
