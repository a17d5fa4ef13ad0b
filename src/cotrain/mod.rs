//! Paraphrases from several translations of one text (Barzilay and McKeown 2001).
