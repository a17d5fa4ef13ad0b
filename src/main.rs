//! The `pivot` command.

fn main() -> std::process::ExitCode {
    pivot::cli::run(std::env::args_os()).into()
}
