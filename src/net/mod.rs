//! Downloads that resume, retry, and stop within a second of being cancelled.

mod client;
mod download;
mod partial;

pub(crate) use client::{Failure, accepted, agent, read_body, retry, send};
#[cfg(feature = "model")]
pub(crate) use client::{config, header};
pub(crate) use download::{Format, save};
pub(crate) use partial::Partial;
