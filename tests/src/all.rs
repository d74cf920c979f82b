//! The end-to-end tests.

#[cfg(feature = "api")]
mod api;
mod examples;
mod hostile;
mod language;
mod library_page;
