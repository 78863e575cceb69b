//! `skitter bench`: speed, measured against a baseline in the same run.

mod threat;

use clap::Subcommand;

use crate::invocation::{Invocation, Report};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    subject: Subject,
}

#[derive(Debug, Subcommand)]
enum Subject {
    /// One frame's update of the threat map, with every unit moving
    Threat(threat::Args),
}

pub fn run(args: &Args, invocation: &Invocation) -> anyhow::Result<Report> {
    match &args.subject {
        Subject::Threat(args) => threat::run(args, invocation),
    }
}
