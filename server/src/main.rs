fn main() -> std::process::ExitCode {
    turms_server::cli::main()
}
