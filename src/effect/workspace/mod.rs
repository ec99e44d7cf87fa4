//! The files of a run: which the agent was given, which it made, and what they hold.

mod content;
mod files;
mod owner;
pub mod paths;
mod roles;
mod root;
mod writing;

pub use content::Content;
pub use files::{Birth, FileId, Files};
pub use roles::Roles;
pub use root::start_folder;
