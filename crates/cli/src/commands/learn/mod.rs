//! `interpunct learn`: one module per learner.

mod boost;
mod columns;
mod ib1;
mod ripper;
mod tables;
pub mod tune;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Learner {
    /// Real AdaBoost.MH over stumps, as in BoosTexter and icsiboost
    Boost(boost::Args),
    /// Nearest neighbours, as in TiMBL and with its defaults
    Ib1(ib1::Args),
    /// Search for a learner's best settings by iterative deepening
    Tune(tune::Args),
    /// Rules by RIPPER, printed with their cover
    Ripper(ripper::Args),
}

impl Learner {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Boost(args) => boost::run(args),
            Self::Ib1(args) => ib1::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Ripper(args) => ripper::run(args),
        }
    }
}
