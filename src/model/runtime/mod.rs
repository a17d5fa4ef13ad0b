//! Runs the hub's own models on the CPU, with candle.

mod encoder;
mod files;
mod head;
mod hub;
mod load;
mod pieces;
mod reader;
#[cfg(test)]
mod tests;
mod transformer;
