//! The Slang compiler behind inslang: tokens in; SPIR-V, reflection and diagnostics out.
