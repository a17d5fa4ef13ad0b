//! Damaged files and odd names give pairs with links in range, or an error, and never a panic.

use super::*;

const SPLINTERS: [&[u8]; 16] = [
    b"\n",
    b"\t",
    b" ||| ",
    b"\"",
    b"\\",
    b"<",
    b"</",
    b"&#",
    b"\xff",
    b"\xc3",
    b"\0",
    b"({",
    b"})",
    b"4294967296",
    b"-",
    b"\xc3\xbc",
];

pub(super) fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = random.usize(start..=bytes.len().min(start + 12));
        let patch = match random.u8(..4) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(2),
            2 => vec![random.u8(..)],
            _ => SPLINTERS[random.usize(..SPLINTERS.len())].to_vec(),
        };
        bytes.splice(start..end, patch);
    }
}

#[test]
fn damaged_files() {
    let text =
        [("a.de", "das Haus\nja\n"), ("a.en", "the house\nyes\n"), ("a.align", "0-0 1-1\n0-0\n")];
    let plain = |files: &[(&'static str, &str)]| {
        files.iter().map(|&(name, text)| (name, text.as_bytes().to_vec())).collect_vec()
    };
    let seeds = [
        plain(&text),
        plain(&[("a.tmx", formats::TMX)]),
        plain(&[("a.xlf", formats::XLIFF)]),
        plain(&[("a.po", formats::PO)]),
        vec![(
            "de.mo",
            catalogues::mo(&[("", "Language: de"), ("a\0b", "c\0d")], u32::to_le_bytes),
        )],
        plain(&[("phrase-table", formats::TABLE)]),
        plain(&[("a.tsv", "id\ten\tde\n1\tyes\tja\n2\tno\tnein\n")]),
        plain(&[("a.de-en", "das Haus ||| house ||| 1-0\nja ||| yes ||| 0-0\n")]),
        plain(&[("en-de.A3.final", linking::GIZA[0]), ("de-en.A3.final", linking::GIZA[1])]),
        vec![("a.zip", zip(&text))],
        vec![("a.tar", tar(&text))],
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for seed in seeds {
        let folder = Folder::with(&seed);
        let mut survivors = 0;
        for _ in 0..150 {
            let (name, original) = &seed[random.usize(..seed.len())];
            let mut bytes = original.clone();
            mutate(&mut bytes, &mut random);
            folder.write(name, bytes);
            survivors += usize::from(folder.try_read("en de").is_ok());
            folder.write(name, original);
        }
        assert!(survivors > 0, "the damage to {} never reached its reader", seed[0].0);
    }
}

#[test]
fn odd_names() {
    let parts = [
        "en", "de", "DE", "a", "ü", ".", ".", "-", "_", "txt", "gz", "align", "aligned",
        "A3.final", "tok", "po",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let folder = sides_and(|| {
            let name = (0..random.usize(1..7)).map(|_| parts[random.usize(..parts.len())]).join("");
            format!("x{name}")[random.usize(..2)..].trim_start_matches('.').to_owned() + ".gz"
        });
        if let Ok(contents) = folder.try_read("en de") {
            assert!(contents.pairs.iter().any(|pair| pair.starts_with("yes = ja")));
        }
    }
}

fn sides_and(mut name: impl FnMut() -> String) -> Folder {
    Folder::with(&[("t.en", "yes"), ("t.de", "ja"), (&name(), "0-0"), (&name(), "0-0")])
}
