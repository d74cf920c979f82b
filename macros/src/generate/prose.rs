//! A shader's doc comments as Markdown that rustdoc neither runs nor warns about.

/// Marks code blocks as text, and escapes what would start a link, a tag or any other code block.
pub fn as_prose(doc: &str) -> String {
    let (mut prose, mut fence) = (String::new(), None::<&str>);
    for line in doc.lines().flat_map(|line| line.split('\r')) {
        let content = line.trim_start();
        let item =
            if fence.is_none() { content.strip_prefix("- ").unwrap_or(content) } else { content };
        let (marks, rest) = split_run(item, if item.starts_with('~') { '~' } else { '`' });
        let is_fence = marks.len() >= 3 && !rest.contains('`');
        match fence {
            Some(opening) if is_fence && marks.starts_with(opening) => {
                fence = None;
                prose += marks;
            }
            Some(_) => prose += line,
            None if is_fence => {
                fence = Some(marks);
                prose = prose + marks + "text";
            }
            // Four spaces start a code block too, also after the mark of a list or a quotation.
            None => escape(&content.split_whitespace().collect::<Vec<_>>().join(" "), &mut prose),
        }
        prose.push('\n');
    }
    prose + fence.unwrap_or_default()
}

/// Leaves code spans and whole links as they are.
fn escape(mut text: &str, prose: &mut String) {
    while let Some(first) = text.chars().next() {
        let taken = match first {
            '`' => code_span(text),
            '[' => link(text),
            '<' if is_url(&text[1..]) => text.find('>').map(|end| end + 1),
            _ if is_url(text) => {
                let url = text.split([' ', '<', '>']).next().unwrap_or_default();
                let url = url.trim_end_matches(['.', ',', ')']);
                *prose += &format!("<{url}>");
                text = &text[url.len()..];
                continue;
            }
            _ => None,
        };
        if taken.is_none() && "`~[]<\\".contains(first) {
            prose.push('\\');
        }
        let (piece, rest) = text.split_at(taken.unwrap_or(first.len_utf8()));
        *prose += piece;
        text = rest;
    }
}

/// The length of the code span at the start, if it ends in this line.
fn code_span(text: &str) -> Option<usize> {
    let (ticks, rest) = split_run(text, '`');
    rest.find(ticks).map(|end| end + 2 * ticks.len())
}

/// The length of the link to the web at the start, if it holds nothing that needs escaping.
fn link(text: &str) -> Option<usize> {
    let label_end = text.find(']').filter(|&end| text[end..].starts_with("](http"))?;
    let close = label_end + text[label_end..].find(')')?;
    if text[..close].contains(['<', '`']) { None } else { Some(close + 1) }
}

fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

fn split_run(text: &str, mark: char) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(mark).len())
}
