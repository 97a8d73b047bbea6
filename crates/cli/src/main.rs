//! The `interpunct` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    interpunct_cli::run(std::env::args_os()).into()
}
