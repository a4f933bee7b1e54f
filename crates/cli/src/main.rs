//! The `warpsmith` command.

fn main() -> std::process::ExitCode {
    warpsmith_cli::main(std::env::args_os().collect()).into()
}
