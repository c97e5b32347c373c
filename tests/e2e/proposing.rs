//! How a lesson is proposed.
