//! Archives and compression.

use super::*;

#[test]
fn members_far_into_an_archive_are_read_like_the_first() {
    let padding = "x".repeat(1 << 17);
    let sides = (0..40).rev().cartesian_product(["en", "de"]);
    let sides =
        sides.map(|(n, side)| (format!("d{n:02}.{side}"), format!("{side} {n}\n"))).collect_vec();
    let mut members = sides.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect_vec();
    members.insert(5, ("photo.jpg", &padding));
    let expected = (0..40).map(|n| format!("en {n} = de {n}")).collect_vec();
    for (name, bytes) in [("a.tgz", gzip(&tar(&members))), ("a.zip", zip(&members))] {
        assert_eq!(Folder::with(&[(name, bytes)]).read("en de").pairs, expected);
    }
}

#[test]
fn a_tar_archive_named_as_compressed_text_gives_its_one_file() {
    let folder = Folder::with(&[("a.de", "ja\nnein\n")]);
    folder.write("a.en.gz", gzip(&tar(&[("._a.en", "\0"), ("a.en", "yes\nno\n")])));
    assert_eq!(folder.read("en de").pairs, ["yes = ja", "no = nein"]);
    folder.write("a.en.gz", gzip(&tar(&[("one", "yes\n"), ("two", "no\n")])));
    folder.assert_fails("en de", &["a.en.gz", "tar archive of several files"]);
}

#[test]
fn a_member_may_have_a_long_name_but_not_an_endless_one() {
    let named = |folder: &str| {
        let [en, de] = ["en", "de"].map(|side| format!("{folder}/a.{side}"));
        Folder::with(&[("de-en.tgz", gzip(&tar(&[(&en, "yes"), (&de, "ja")])))])
    };
    assert_eq!(named(&"x".repeat(3000)).read("en de").pairs, ["yes = ja"]);
    named(&"x".repeat(2 << 20)).assert_fails("en de", &["name", "limit of 1 MiB"]);
}

#[test]
fn zstd_may_have_a_long_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(b"yes\n").unwrap();
    let folder = Folder::with(&[("a.en.zst", encoder.finish().unwrap()), ("a.de", "ja\n".into())]);
    assert_eq!(folder.read("en de").pairs, ["yes = ja"]);
}

#[test]
fn a_zip_may_use_deflate64() {
    // Deflate and Deflate64 write a text without long repeats alike.
    let mut bytes = zip(&[("a.en-de.tsv", "yes\tja\n")]);
    for (signature, method) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        let header = memchr::memmem::find(&bytes, signature).unwrap();
        assert_eq!(std::mem::replace(&mut bytes[header + method], 9), 8);
    }
    assert_eq!(Folder::with(&[("a.zip", bytes)]).read("en de").pairs, ["yes = ja"]);
}
