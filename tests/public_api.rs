//! Compiles the fronts outside the library, which proves that they need only the public API.

#[expect(dead_code, reason = "it only has to compile")]
#[path = "../src/cli/mod.rs"]
mod cli;

#[cfg(feature = "serve")]
#[expect(dead_code, unused_imports, reason = "it only has to compile")]
#[path = "../src/serve/mod.rs"]
mod serve;
