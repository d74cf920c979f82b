//! The end-to-end tests.

mod language;
