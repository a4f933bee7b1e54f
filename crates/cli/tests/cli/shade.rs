//! `warpsmith shade`.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use crate::support::{folder_with, root, warpsmith};

fn pixels(file: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(file).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

fn example() -> tempfile::TempDir {
    folder_with(&[("floor.cu", &fs::read(root().join("examples/shaders/floor.cu")).unwrap())])
}

#[test]
fn the_documented_commands_draw_the_documented_picture() {
    let folder = example();
    let page = fs::read_to_string(root().join("docs/shaders.md")).unwrap().replace("\\\n  ", "");
    for command in page.lines().filter_map(|line| line.strip_prefix("warpsmith ")) {
        let done = warpsmith(folder.path(), &command.replace("examples/shaders/", ""));
        assert_eq!(done.status, 0, "{}", done.log);
    }
    let drawn = pixels(&folder.path().join("floor.png"));
    let shown = pixels(&root().join("docs/floor.png"));
    assert!(drawn.len() == shown.len() && drawn.iter().zip(shown).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn compiled_shaders_run_and_print() {
    let folder = example();
    for (target, file, text) in [("r600", "floor.o", "SAMPLE"), ("gfx600", "floor.hsaco", "image_sample")] {
        assert_eq!(warpsmith(folder.path(), &format!("compile floor.cu --target {target}")).status, 0);
        assert!(warpsmith(folder.path(), &format!("disasm {file}")).out.contains(text));
        let done =
            warpsmith(folder.path(), &format!("shade {file} --target {target} --entry tiles --size 2x1 -o t.png"));
        assert_eq!(done.status, 0, "{}", done.log);
        assert_eq!(pixels(&folder.path().join("t.png")), [191, 51, 38, 255, 242, 235, 217, 255]);
    }
}

#[test]
fn mistakes_are_named() {
    let folder = example();
    for (arguments, status, cause) in [
        ("--target cayman", 1, "more than one pixel shader"),
        ("--target cayman --entry wall", 1, "no pixel shader called 'wall'"),
        ("--target cayman --entry scene", 1, "texture unit 0, which has no texture"),
        ("--target gfx600 --entry scene", 1, "texture unit 0, which has no texture"),
        ("--target cayman --entry scene --texture floor.cu", 1, "cannot read floor.cu"),
        ("--target cayman --size 0x4", 2, "a size is two numbers"),
        ("--target cayman --constant 1,2,3,4,5", 2, "four channels"),
        ("--target gfx1100", 1, "shaders are not supported on gfx1100"),
        ("--target sm_90", 2, "no shaders"),
    ] {
        let done = warpsmith(folder.path(), &format!("shade floor.cu -o out.png {arguments}"));
        assert!(done.status == status && done.log.contains(cause), "{arguments}: {} {}", done.status, done.log);
        assert!(!folder.path().join("out.png").exists());
    }
}
