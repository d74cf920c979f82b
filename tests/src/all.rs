//! The end-to-end tests.

#[cfg(feature = "api")]
mod api;
mod examples;
mod floors;
mod hostile;
mod language;
mod library_page;
