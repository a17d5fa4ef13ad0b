//! The closed class of words that negate, so that a paraphrase doesn't gain or lose one unnoticed.

use super::{base_language, is_listed};

/// Of many languages together. They are asked only of two words that share a translation.
const PREFIXES: &str = "anti des dis dé dés epä il im in ir mis miss ne nie non on un без бес не";

/// Whether `word` is a form of `plain` with a negating prefix.
pub(crate) fn is_negation_of(word: &str, plain: &str) -> bool {
    let [word, plain] = [word, plain].map(str::to_lowercase);
    let mut rests = PREFIXES.split(' ').filter_map(|prefix| word.strip_prefix(prefix));
    rests.any(|rest| rest.trim_start_matches('-').chars().take(3).eq(plain.chars().take(3)))
}

/// The words of one language that negate what stands beside them.
pub(crate) struct Negators {
    language: String,
}

impl Negators {
    pub fn new(language: &str) -> Self {
        Self { language: base_language(language) }
    }

    /// `word` is in folded case.
    pub fn contains(&self, word: &str) -> bool {
        let negators = match self.language.as_str() {
            "en" if word.ends_with("n't") || word.starts_with("non-") => return true,
            "en" => {
                "not no never cannot none nothing nobody nowhere neither nor without hardly scarcely"
            }
            "de" => {
                "nicht kein keine keinen keinem keiner keines keinerlei keineswegs nie niemals nichts niemand weder ohne kaum"
            }
            "fr" => "ne n' pas non jamais aucun aucune rien ni sans guère nullement",
            "es" => "no nunca jamás nada nadie ningún ninguno ninguna ni sin tampoco",
            "it" => "non no mai niente nulla nessun nessuno nessuna né senza",
            "pt" => "não nunca jamais nada ninguém nenhum nenhuma nem sem",
            "ro" => "nu niciodată nimic nimeni nici niciun nicio fără",
            "nl" => "niet geen nooit niets niemand noch zonder",
            "sv" => "inte ej icke ingen inget inga aldrig ingenting",
            "da" | "nb" | "nn" | "no" => "ikke ikkje ingen intet aldrig aldri uden uten",
            "fi" => "ei en et emme ette eivät eikä älä ilman",
            "et" => "ei mitte pole ilma",
            "hu" => "nem ne sem soha nincs nincsenek nélkül",
            "pl" => "nie nigdy nic nikt żaden żadna żadne ani bez",
            "cs" | "sk" => "ne nie není nikdy nic nič nikdo nikto žádný žiadny ani bez",
            "sl" | "hr" | "sr" | "bs" => "ne ni nije nisu nikoli nikad nikada brez bez",
            "ru" | "uk" | "bg" => "не нет ни ні няма никогда ніколи никога без",
            "el" => "δεν δε μη μην όχι ποτέ χωρίσ",
            "tr" => "değil yok hiç asla",
            "ar" => "لا لم لن ليس ليست غير بدون",
            "he" => "לא אין בלי ללא",
            "hi" => "नहीं न मत बिना",
            "id" | "ms" => "tidak bukan belum jangan tanpa",
            "vi" => "không chưa chẳng đừng",
            "th" => "ไม่",
            "zh" => return word.starts_with(['不', '没', '沒', '无', '無', '未']),
            "ja" => return word.ends_with("ない") || word.ends_with("せん"),
            "ko" => return word == "안" || word == "못" || word.starts_with(['않', '없']),
            _ => "",
        };
        is_listed(negators, word)
    }
}
