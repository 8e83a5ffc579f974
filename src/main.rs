fn main() -> std::process::ExitCode {
    vatkit::run_command_line()
}
