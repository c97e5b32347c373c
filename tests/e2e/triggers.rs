//! Each form of trigger.
