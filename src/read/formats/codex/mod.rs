//! Codex: its rollout files, and what `codex exec --json` prints.

mod early_exec;
mod exec;
mod rollout;

pub use early_exec::FORMAT as EARLY_EXEC;
pub use exec::FORMAT as EXEC;
pub use rollout::FORMAT as ROLLOUT;

use super::conversation::Conversation;

fn conversation() -> Conversation {
    let mut conversation = Conversation::of("codex");
    conversation.run.fresh_shell = true;
    conversation
}
