//! Compiles the command outside the library, which proves that it needs only the public API.

#[expect(dead_code, reason = "it only has to compile")]
#[path = "../src/cli/mod.rs"]
mod cli;
