use std::process::ExitCode;

// Reading logs is mostly small allocations on every core, where this allocator is far ahead.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    trajlab::cli::main()
}
