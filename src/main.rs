fn main() -> std::process::ExitCode {
    skitter::cli::run()
}
