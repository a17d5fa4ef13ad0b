//! Gives the ranking a fingerprint, so that lists that another ranking finished go unused.

use std::path::PathBuf;
use std::{env, fs, io};

/// The folders whose code and weights decide a list.
const RANKING: [&str; 3] = ["src/index/graph", "src/index/words", "src/rank"];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in RANKING {
        println!("cargo::rerun-if-changed={folder}");
        for entry in fs::read_dir(folder)? {
            files.push(entry?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|it| it == "rs" || it == "tsv"));
    files.sort();

    // Comments, layout and line ends change no list.
    let mut hasher = crc32fast::Hasher::new();
    for file in files {
        let text = fs::read_to_string(file)?;
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("fingerprint.rs"), hasher.finalize().to_string())
}
