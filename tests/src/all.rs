//! The end-to-end tests.

#[cfg(feature = "api")]
mod api;
mod hostile;
mod language;
mod library_page;
