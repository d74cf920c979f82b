//! With `FINDINGS=folder`, a panic does not end the run. The first input that gives each panic goes
//! into the folder, so that one run and one rebuild deal with many.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

static FIRST_PANIC: Mutex<Option<String>> = Mutex::new(None);

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = PathBuf::from(std::env::var_os("FINDINGS")?);
    std::fs::create_dir_all(&folder).unwrap();
    // In the place of libFuzzer's hook, which aborts.
    panic::set_hook(Box::new(|info| {
        FIRST_PANIC.lock().unwrap().get_or_insert_with(|| info.to_string());
    }));
    Some(folder)
});

/// Runs the work for an input, which is saved under a name that ends in `name` if it panics.
pub fn collecting(name: &str, input: &[u8], work: impl FnOnce()) {
    let Some(folder) = &*FOLDER else { return work() };
    _ = panic::catch_unwind(AssertUnwindSafe(work));
    let Some(panic) = FIRST_PANIC.lock().unwrap().take() else { return };

    // Messages that differ only in their numbers, or far from their start, are one finding.
    let (place, message) = panic.split_once('\n').unwrap_or_default();
    let message = message
        .chars()
        .take_while(|&character| character != '\n')
        .filter(|character| character.is_alphabetic());
    let mut hasher = DefaultHasher::new();
    (place, String::from_iter(message.take(80))).hash(&mut hasher);
    let path = folder.join(format!("{:08x}-{name}", hasher.finish() as u32));
    if !path.exists() {
        std::fs::write(&path, input).unwrap();
        std::fs::write(path.with_extension("txt"), panic).unwrap();
    }
}
