//! Generates the tables from `td/`.

fn main() -> std::process::ExitCode {
    warpsmith_targetgen::build("td/GCN.td", &["td"], warpsmith_targetgen::instruction_set)
}
