//! The project, skills and settings that Claude Code sees.
