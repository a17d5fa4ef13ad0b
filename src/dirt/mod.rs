//! Paraphrases from dependency parses (Lin and Pantel 2001).
