//! How long a sentence may be.

/// The reason to skip a sentence without a token.
pub(crate) const EMPTY: &str = "empty";

/// The most tokens that a side may have, and the reason for skipping a longer one.
#[derive(Clone, Copy)]
pub(crate) struct LengthLimit {
    pub tokens: usize,
    reason: &'static str,
}

impl LengthLimit {
    /// Aligning takes time in the square of the length.
    pub const TO_ALIGN: Self = Self { tokens: 500, reason: "too long (over 500 tokens)" };
    pub const WITH_LINKS: Self = Self { tokens: 1500, reason: "too long (over 1,500 tokens)" };

    /// The error is the reason to skip a pair that has a side of so many tokens.
    pub fn check(self, tokens: usize) -> Result<(), &'static str> {
        match tokens {
            0 => Err(EMPTY),
            _ if tokens > self.tokens => Err(self.reason),
            _ => Ok(()),
        }
    }
}
