//! The closed class of words that negate, so that a paraphrase doesn't gain or lose one unnoticed.

/// Whether a word in folded case negates what stands beside it.
pub(super) fn negates(language: &str, word: &str) -> bool {
    let language = language.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    let negators = match language.as_str() {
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
        "ja" => return word.ends_with("ない") || word.ends_with("ません"),
        "ko" => return word == "안" || word == "못" || word.starts_with(['않', '없']),
        _ => "",
    };
    negators.split(' ').any(|negator| negator == word)
}
