//! The long explanation of each code.

/// Each section starts with `## CODE`.
const EXPLANATIONS: &str = include_str!("explanations.md");

/// What the error or warning with this code means, as Markdown, with a wrong and a right example.
pub fn explain(code: &str) -> Option<&'static str> {
    let mut sections = EXPLANATIONS.split("\n## ").skip(1);
    sections.find(|section| section.split(':').next() == Some(code))
}
