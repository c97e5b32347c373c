//! What is noticed in a session.
