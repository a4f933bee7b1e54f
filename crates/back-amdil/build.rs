//! Generates the selector and its tables from `td/`.

fn main() -> std::process::ExitCode {
    warpsmith_targetgen::build("td/Backend.td", &["td", "../isa-amdil/td", "../ir/td"], warpsmith_targetgen::selector)
}
