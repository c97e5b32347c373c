//! Living with lessons.
