//! Which agent is calling. Several run the hooks in Claude Code's settings, with their own input.

use crate::json::Object;
use strum::{IntoStaticStr, VariantNames};

/// Its name is its command, and what `--agent` takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Gemini,
    OpenCode,
}

impl Agent {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// `None` for one that we do not serve. Input that bears no other's mark is Claude Code's.
    pub fn that_sent(input: &str) -> serde_json::Result<Option<Self>> {
        let input: Object = serde_json::from_str(input)?;
        let has = |key| input.get(key).is_present();
        let transcript = input.get("transcript_path").name();
        let file = transcript.rsplit(['/', '\\']).next().unwrap_or_default();
        // Two are Cursor's, and many agents name their fields like the third.
        let is_a_stranger = has("conversation_id") || has("cursor_version") || has("sessionId");
        Ok(if is_a_stranger {
            None
        } else if has("turn_id") || file.starts_with("rollout-") {
            Some(Self::Codex)
        } else if !has("timestamp") || has("prompt_id") {
            Some(Self::Claude)
        } else if transcript.is_empty() || has("stop_reason") {
            Some(Self::Copilot)
        } else {
            Some(Self::Gemini)
        })
    }
}
