//! The command and the library, as users run them. One program holds all, as it links only once.

mod align;
mod architecture;
mod build;
mod checks;
mod common;
mod compatibility;
mod context;
mod cotrain;
mod dirt;
mod docs;
mod dump;
mod eval;
mod examples;
mod fetch;
mod formats;
mod generated;
mod index;
mod interrupted;
mod library;
mod localisation;
#[cfg(feature = "model")]
mod model;
mod pack;
mod query;
mod ranking;
mod reject;
mod rewrite;
mod serve;
mod tables;
mod terms;
mod town;
mod work_dir;
