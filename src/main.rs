fn main() -> std::process::ExitCode {
    armini::cli::run()
}
