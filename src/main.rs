fn main() -> std::process::ExitCode {
    fsm_toolchain::run_command_line()
}
