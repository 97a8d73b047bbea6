//! Boosting, IB1, RIPPER and iterative deepening on tables.

pub mod boost;
mod counts;
pub mod deepening;
pub mod files;
pub mod folds;
pub mod ib1;
pub mod ripper;
pub mod table;

pub use counts::Counts;
pub use table::Table;
