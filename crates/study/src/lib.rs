//! The segmentation and fragment papers' experiments and their reports.

pub mod corpus;
pub mod fragments;
pub mod report;
pub mod segmentation;
