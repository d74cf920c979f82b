//! Finds the name that a misspelt one stands for.

/// "; did you mean `x`?", or nothing. The first of equally near names wins.
pub fn hint(wrong: &str, known: &[&str]) -> String {
    let wrong: Vec<char> = wrong.to_lowercase().chars().collect();
    let allowed = wrong.len() / 3;
    let near = known
        .iter()
        .filter(|name| name.len().abs_diff(wrong.len()) <= allowed && !name.starts_with("__"));
    let best = near
        .map(|name| (distance(&wrong, &name.to_lowercase().chars().collect::<Vec<_>>()), name))
        .min_by_key(|&(distance, _)| distance);
    match best {
        Some((distance, name)) if distance <= allowed => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// The Damerau–Levenshtein distance, in its optimal string alignment form: how many insertions,
/// deletions, replacements and swaps of neighbours turn one text into the other.
fn distance(a: &[char], b: &[char]) -> usize {
    let (mut older, mut old) = (Vec::new(), (0..=b.len()).collect::<Vec<_>>());
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let mut cost = (old[j] + usize::from(a[i] != b[j])).min(old[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                cost = cost.min(older[j - 1] + 1usize);
            }
            row.push(cost);
        }
        older = std::mem::replace(&mut old, row);
    }
    old[b.len()]
}
