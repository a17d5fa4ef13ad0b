//! A small generated corpus in which "bank" has two senses, with a made-up pivot language.

use itertools::Itertools;

use crate::common::Workspace;

/// `a|b` are synonyms, which share a translation, and `a,b` are different words that may stand there.
const PATTERNS: &[&str] = &[
    "the river,stream,water rose,spilled over the old,far,other bank|shore last spring,winter",
    "ducks,boats,reeds lay near the old,far,other bank|shore of that river,stream",
    "the loan,money,mortgage came,arrived from the old,far,other bank|lender last spring,winter",
    "clerks,savers,debtors stood near the old,far,other bank|lender with that money,loan",
    "we,they,you,nobody saw,had,found,raised a problem|issue in,near town,school",
    "we,they,you,nobody will,must,can,should buy|purchase bread,milk,paper today,tomorrow",
    "big|large houses,trees,ships,dogs are,were quite,so,too rare,common here,there",
    "we,they,you,nobody will,must,can,should not|never walk,swim,sing today,tomorrow",
    "we,they,you,nobody saw,had,found,raised twelve|12 houses,trees,ships,dogs",
];

/// A word in the made-up language.
pub fn translate(word: &str) -> String {
    word.chars().rev().chain(['o']).collect()
}

/// Writes `town.en`, `town.xx` and their links, and builds them with these further flags.
pub fn build(flags: &[&str]) -> Workspace {
    let mut texts = [String::new(), String::new(), String::new()];
    for pattern in PATTERNS {
        let choices = pattern.split(' ').map(|place| {
            let meaning = |word| place.rsplit_once('|').map_or(word, |(_, last)| last);
            place.split([',', '|']).map(|word| (word, translate(meaning(word)))).collect_vec()
        });
        for words in choices.multi_cartesian_product() {
            let english =
                words.iter().map(|(word, _)| word).join(" ").replace("a issue", "an issue");
            let foreign = words.iter().map(|(_, word)| word).join(" ");
            let links = (0..=words.len()).map(|at| format!("{at}-{at}")).join(" ");
            for (text, line) in texts.iter_mut().zip([english + " .", foreign + " .", links]) {
                text.extend([&line, "\n"]);
            }
        }
    }
    let workspace = Workspace::new();
    for (name, text) in ["town.en", "town.xx", "town.align"].iter().zip(texts) {
        workspace.write(name, text);
    }
    let corpus = ["build", "--src", "en", "--pair", "en:town.en", "xx:town.xx", "links:town.align"];
    workspace.succeed(&[&corpus, flags].concat());
    workspace
}
