//! How long users wait for the compiler, each time beside its peer in the same run.
//!
//! ```sh
//! cargo bench -p inslangc --bench speed                   # all; slangc must be on the PATH
//! cargo bench -p inslangc --bench speed -- naga scaling   # some
//! ```

mod builds;
mod compiler;
mod corpus;
mod measure;
mod scaling;

const PARTS: [(&str, fn()); 9] = [
    ("phases", compiler::phases),
    ("instructions", compiler::instructions),
    ("command", compiler::command),
    ("naga", compiler::beside_naga),
    ("import", scaling::import),
    ("scaling", scaling::tenfold),
    ("macro", builds::expansion),
    ("check", builds::check_after_edit),
    ("cold", builds::cold),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for name in &chosen {
        assert!(
            PARTS.iter().any(|part| part.0 == name),
            "the parts are {:?}",
            PARTS.map(|part| part.0)
        );
    }
    for (name, run) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            println!("\n## {name}");
            run();
        }
    }
}
