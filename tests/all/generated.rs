//! A generated corpus that is just large enough for several shards and tasks in every stage.

use itertools::Itertools;
use pivot::BuildOptions;
use pivot::corpus::Input;

use crate::common::Workspace;

/// Writes `pairs` sentence pairs to `corpus/`. Two source words share each word of `language`.
pub fn write(workspace: &Workspace, language: &str, pairs: usize, is_linked: bool) {
    let mut random = fastrand::Rng::with_seed(pairs as u64);
    let mut word = || (random.f32().powi(3) * 3000.0) as u32;
    let sentences = (0..pairs).map(|_| [word(), word(), word()]).collect_vec();
    let spell =
        |number: u32| [1, 26, 676].map(|unit| char::from(b'a' + (number / unit % 26) as u8));
    let file = |extension: &str, word: &dyn Fn(usize, u32) -> String| {
        let line = |words: &[u32; 3]| (0..3).map(|at| word(at, words[at])).join(" ") + "\n";
        let text: String = sentences.iter().map(line).collect();
        workspace.write(&format!("corpus/text.{language}-en.{extension}"), text);
    };
    file("en", &|_, word| format!("e{}", String::from_iter(spell(word))));
    file(language, &|_, word| format!("f{}", String::from_iter(spell(word / 2))));
    if is_linked {
        file("align", &|at, _| format!("{at}-{at}"));
    }
}

/// The longest phrases make a build plan for many pairs, and so cut its work finely.
pub fn options(workspace: &Workspace) -> BuildOptions {
    let inputs = vec![Input::path(workspace.path("corpus"))];
    BuildOptions { inputs, max_phrase_len: 20, ..Default::default() }
}
