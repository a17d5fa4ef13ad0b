//! Builds an index from sentence pairs in memory, and asks it.
//!
//!     cargo run --example in_memory

use pivot::corpus::Input;
use pivot::{BuildOptions, Index};

const ENGLISH: &str = include_str!("../fixtures/sample/sample.en");
const GERMAN: &str = include_str!("../fixtures/sample/sample.de");

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("memory.index");

    let pairs = Input::memory("my pairs", ["en", "de"], ENGLISH.lines().zip(GERMAN.lines()));
    let options = BuildOptions { source: "en".into(), inputs: vec![pairs], ..Default::default() };
    let built = pivot::build(&options, &path, &())?;
    println!("{} phrases in {} bytes", built.manifest.phrases, built.size);

    for paraphrase in Index::open(&path)?.query("under control")? {
        println!("{:.3}  {}", paraphrase.score, paraphrase.text);
    }
    Ok(())
}
