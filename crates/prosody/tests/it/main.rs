//! Synthetic sound, whose pitch and energy are known.

mod decoding;
mod statistics;
mod tracking;
