//! The end-to-end tests.

#[cfg(feature = "api")]
mod api;
mod examples;
mod files;
mod hostile;
mod language;
mod library_page;
