//! Which word numbers the corpora hold: tokenised, filtered, and in their usual spelling.
