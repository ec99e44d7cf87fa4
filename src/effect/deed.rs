//! The things that an action can do, in terms that suit every taxonomy.

use std::sync::Arc;

use super::FileRole;

/// One thing that an action did.
#[derive(Debug, Clone)]
pub struct Effect {
    pub deed: Deed,
    /// The file, program or tool.
    pub subject: Arc<str>,
    /// Whose the file was at that moment.
    pub owner: Owner,
    /// What the file proved to be, and from 0 to 1 how sure that is.
    pub role: Option<(FileRole, f32)>,
    pub nature: Nature,
    /// Whether it happened inside a script or snippet that did more besides.
    pub indirect: bool,
    /// From 0 to 1, how sure it is that this was the deed.
    pub certainty: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Read,
    /// Open data through a library, and print it.
    Load,
    Search,
    List,
    /// Ask about the machine: versions, packages, processes.
    Probe,
    /// Read a program's help.
    Manual,
    /// Ask a library for its members, source or docs.
    Introspect,
    /// Import a library and do nothing with it.
    Import,
    Browse,
    WebSearch,
    /// Look through version history.
    History,
    ShowCommit,
    /// Show the working tree's changes.
    Review,
    Compare,
    /// See whether a service that the agent started is running.
    Ping,
    /// Run a snippet that only examines the agent's output.
    Check,
    /// Write a whole file of the agent's own words.
    Create,
    Modify,
    /// Write a script whose job is to change the subject.
    Prepare,
    /// Fill a file with a copy, or with a program's output.
    Fill,
    Delete,
    /// Put a file back by version control.
    Revert,
    Stash,
    MakeFolder,
    /// Install, download, unpack or configure.
    Install,
    Build,
    /// Start a stock service.
    Serve,
    Run,
    /// Compute over files, with no more than a language's standard library.
    Analyse,
    Test,
    /// Confine a test runner to a folder, module or class.
    Select,
    /// Lint, or check syntax or types.
    Lint,
    Navigate,
    Chore,
    Wait,
    Plan,
    Delegate,
    Submit,
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Owner {
    /// It came with the task or was downloaded, or the effect has no file.
    #[default]
    Given,
    /// Given, and changed by the agent this many actions ago.
    Changed(usize),
    Authored,
    /// Made by a program that the agent ran.
    Output,
    /// Not there when the agent listed its folder, or in a folder that the agent made.
    Appeared,
    /// The agent's changes, saved as a patch.
    Patch,
}

/// What sort of change an edit is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Nature {
    #[default]
    Substantive,
    AddsPrints,
    /// It only removes text, or puts the file back.
    TakesBack,
}

impl Deed {
    /// What goes before the subject in a label's reason.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Load => "loads and prints",
            Self::Search => "searches",
            Self::List => "lists",
            Self::Probe => "checks the environment with",
            Self::Manual => "reads the help of",
            Self::Introspect => "looks inside a library with",
            Self::Import => "only imports",
            Self::Browse => "reads the web with",
            Self::WebSearch => "searches the web with",
            Self::History => "looks through history with",
            Self::ShowCommit => "shows a commit with",
            Self::Review => "reviews its changes with",
            Self::Compare => "compares or checksums",
            Self::Ping => "checks its service with",
            Self::Check => "checks its work with",
            Self::Create => "writes",
            Self::Modify => "edits",
            Self::Prepare => "writes a script that edits",
            Self::Fill => "copies or saves to",
            Self::Delete => "deletes",
            Self::Revert => "restores",
            Self::Stash => "shelves or brings back its changes with",
            Self::MakeFolder => "makes the folder",
            Self::Install => "installs or sets up with",
            Self::Build => "builds with",
            Self::Serve => "starts a service with",
            Self::Run => "runs",
            Self::Analyse => "computes with",
            Self::Test => "runs tests:",
            Self::Select => "runs the tests of",
            Self::Lint => "lints or compile-checks:",
            Self::Navigate => "navigates with",
            Self::Chore => "housekeeping:",
            Self::Wait => "waits or sends a key:",
            Self::Plan => "plans or recalls with",
            Self::Delegate => "hands work to a subagent with",
            Self::Submit => "submits with",
            Self::Unknown => "not understood:",
        }
    }
}
