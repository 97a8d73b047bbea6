//! The learners and table files, used from outside.

mod boost;
mod deepening;
mod files;
mod ib1;
mod ripper;
