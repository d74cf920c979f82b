//! Finds the name that a misspelt one stands for.

/// The known name that is nearest, if it is near enough to be meant. The first of equals wins.
pub fn nearest(wrong: &str, known: &[&str]) -> Option<String> {
    let wrong: Vec<char> = wrong.to_lowercase().chars().collect();
    let allowed = wrong.len() / 3;
    let near = known
        .iter()
        .filter(|name| name.len().abs_diff(wrong.len()) <= allowed && !name.starts_with("__"));
    let (distance, name) = near
        .map(|name| (distance(&wrong, &name.to_lowercase().chars().collect::<Vec<_>>()), name))
        .min_by_key(|&(distance, _)| distance)?;
    if distance <= allowed { Some((*name).to_owned()) } else { None }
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
