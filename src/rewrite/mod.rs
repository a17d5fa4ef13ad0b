//! Sentences said in other words.
