//! The end-to-end tests.

mod hostile;
mod language;
mod library_page;
