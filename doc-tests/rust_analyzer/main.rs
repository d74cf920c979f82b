//! `shader!` under the real rust-analyzer. `scripts/test-rust-analyzer` installs it and runs this.
//!
//! The server opens this workspace. Each program is shown to it as the unsaved text of `lib.rs`,
//! where it has this package's dependencies and shaders.

mod client;

// Cargo builds the programs too, so what is expected of the editor is true.
#[path = "programs/directives.rs"]
mod directives;
#[path = "programs/imports.rs"]
mod imports;
#[path = "programs/names.rs"]
mod names;
#[path = "programs/twins.rs"]
mod twins;

use std::fs;

use client::{Editor, workspace};

const BUFFER: &str = "doc-tests/lib.rs";
const NAMES: &str = include_str!("programs/names.rs");

#[test]
fn the_programs_are_right_under_cargo() {
    directives::main();
    imports::main();
    names::main();
    twins::main();
}

#[test]
#[ignore = "needs rust-analyzer"]
fn rust_analyzer_is_right_on_two_starts() {
    let mut faults = Vec::new();
    // The second start finds the expansions that the first has kept.
    for start in ["first", "second"] {
        let mut session =
            Session { editor: Editor::start(), subject: String::new(), faults: Vec::new() };
        session.check_names();
        session.check_imports();
        session.check_directives();
        session.check_twins();
        session.check_typos();
        session.check_edited_file();
        session.check_manual();
        session.check_tests_of_the_macro();
        // Other modules of these names have taken their places in the cache.
        session.check_imports();
        session.check_names();
        faults.extend(session.faults.iter().map(|fault| format!("{start} start, {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// One start of the server. It goes on after a fault, since a start is slow.
struct Session {
    editor: Editor,
    subject: String,
    faults: Vec<String>,
}

impl Session {
    fn expect(&mut self, is_right: bool, fault: String) {
        if !is_right {
            self.faults.push(format!("{}: {fault}", self.subject));
        }
    }

    /// Shows a file, and expects errors that start with these texts and no others.
    fn open(&mut self, subject: &str, path: &str, text: &str, expected: &[&str]) {
        self.subject = subject.into();
        self.editor.show(path, text);
        let errors = self.editor.errors();
        let is_right = errors.len() == expected.len()
            && expected.iter().all(|start| errors.iter().any(|error| error.starts_with(start)));
        self.expect(is_right, format!("expected {expected:?}, found {errors:#?}"));
    }

    /// The offset of the `|` in a piece of the open text.
    fn find(&self, piece: &str) -> usize {
        let start = self.editor.text.find(&piece.replace('|', ""));
        start.unwrap_or_else(|| panic!("no `{piece}`")) + piece.find('|').unwrap()
    }

    fn expect_hover(&mut self, offset: usize, expected: &str) {
        let hover = self.editor.hover(offset);
        let is_right =
            hover.contains(expected) && !hover.contains("{unknown}") && !hover.contains("__Type");
        let line = self.editor.text[offset..].lines().next().unwrap();
        self.expect(is_right, format!("expected `{expected}` at `{line}`, found `{hover}`"));
    }

    /// Expects a known type for each variable that the Rust of the open text declares.
    fn expect_types(&mut self) {
        let text = self.editor.text.clone();
        let main = text.find("fn main").unwrap();
        for (at, keyword) in text.match_indices(" let ").filter(|&(at, _)| at > main) {
            let rest = text[at + keyword.len()..].trim_start_matches("mut ");
            if let Some((name, _)) = rest.split_once(" = ")
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            {
                self.expect_hover(text.len() - rest.len(), &format!("{name}: "));
            }
        }
    }

    fn check_names(&mut self) {
        self.open("names", BUFFER, NAMES, &[]);
        self.expect_types();
        let definitions = [
            ("lighting::|Light::new", "struct |Light"),
            ("scene::|Light =", "struct |Light"),
            ("lamp.light.|max_power", "float |maxPower"),
            ("lamp.|r#type", "Kind |type"),
            ("scene::|Lamp::new", "struct |Lamp"),
            ("lighting::|Kind::SPOT", "enum |Kind"),
            ("Kind::|SPOT", "Point, |Spot"),
            ("scene::|MAX_LAMPS", "int |maxLamps"),
            ("scene::|dim_all::WORKGROUP_SIZE", "void |dimAll"),
            ("Bindings { |lamps: ", "<Lamp> |lamps"),
            ("lighting::|sky::GROUP", "<Sky> |sky"),
            ("scene::|twice(", "int |twice"),
            ("constants.|quality", "int |quality"),
            ("scene::Lamp::|new", "struct |Lamp"),
            ("dim_all::|pipeline(", "void |dimAll"),
            ("scene::dim_all::|WORKGROUP_SIZE", "void |dimAll"),
            ("dim_all::|Bindings {", "void |dimAll"),
            ("lighting::sky::|GROUP", "<Sky> |sky"),
            ("scene::|Bindings {", "mod |scene"),
            ("|blur::RADIUS", "mod |blur"),
            ("blur::|RADIUS", "file = |\"shaders"),
        ];
        for (used, declared) in definitions {
            let found = self.editor.definition(self.find(used));
            let line = NAMES[found..].lines().next().unwrap();
            self.expect(found == self.find(declared), format!("`{used}` leads to `{line}`"));
            // Only the module's own name is Rust's to rename.
            for piece in [used, declared].into_iter().filter(|&piece| piece != "mod |scene") {
                let is_refused = self.editor.refuses_rename(self.find(piece));
                self.expect(is_refused != piece.contains("|blur"), format!("renaming `{piece}`"));
            }
        }
        let names = self.editor.completions(self.find("scene::|Lamp::new"));
        let is_tidy =
            names.contains(&"Lamp".into()) && !names.iter().any(|name| name.starts_with("__"));
        self.expect(is_tidy, format!("completes {names:?}"));
        let hovers = [
            ("scene::|Lamp::new", "pub light: Light"),
            ("scene::Lamp::|new", "light: Light"),
            ("lamp.|light.max_power", "pub light: Light"),
            ("scene::|Bindings { lamps: ", "Buffer<Lamp>"),
            ("Bindings { lamps: buffer, |sky", "Block<Layout>"),
            ("clash::|Holder", "pub imported: Light"),
        ];
        for (piece, expected) in hovers {
            self.expect_hover(self.find(piece), expected);
        }
    }

    fn check_imports(&mut self) {
        self.open("imports", BUFFER, include_str!("programs/imports.rs"), &[]);
        for name in ["through_use", "through_attribute", "from_outside", "namesake", "conditional"]
        {
            self.expect_hover(self.find(&format!("let |{name}")), &format!("{name}: [i32; 2]"));
        }
    }

    fn check_directives(&mut self) {
        let program = include_str!("programs/directives.rs");
        let unindented = program.lines().map(|line| format!("{}\n", line.trim_start()));
        let unindented = String::from_iter(unindented);
        // Without indentation, only the grammar shows where a line ends.
        let (simple, _) = unindented.split_once("// These need").unwrap();
        for (subject, text) in [("directives", program), ("unindented directives", simple)] {
            self.open(subject, BUFFER, text, &[]);
            let modules = text.split("mod ").skip(1).filter_map(|rest| rest.split_once(" {"));
            let uses = String::from_iter(modules.map(|(name, _)| format!("{name}::A;\n")));
            let with_uses = format!("{text}\nfn uses() {{ {uses} }}");
            self.editor.show(BUFFER, &with_uses);
            for (at, _) in with_uses.match_indices("::A;\n").filter(|&(at, _)| at > text.len()) {
                self.subject = format!("{subject}, {}", with_uses[..at].lines().last().unwrap());
                self.expect_hover(at + 2, "A: i32 = 1");
            }
        }
        let wrong =
            program.replace("static const int A = F(-1) + 1;", "static const int A = F(typo);");
        self.open("an error after a directive", BUFFER, &wrong, &["typo: unknown name `typo`"]);
    }

    /// The server expands a module again and again, and in any order.
    fn check_twins(&mut self) {
        let program = include_str!("programs/twins.rs");
        let edited = program.replace("static uint count = 0;", "static uint count = 1;");
        let shifted = format!("\n\n{program}");
        for text in [program, &edited, program, &shifted] {
            self.open("twins", BUFFER, text, &[]);
        }
        let crossed = program.replace("eastern: &Buffer<east::", "eastern: &Buffer<west::");
        self.open("crossed twins", BUFFER, &crossed, &["eastern: expected &Buffer<"]);
    }

    fn check_typos(&mut self) {
        let typos = [
            ("= falloff(lamps[0].light)", "= falloff(lamps[0].ligth)", "ligth: "),
            ("return light.maxPower", "return lihgt.maxPower", "lihgt: unknown name"),
            ("return 2 * x;", "return 2 * ;", ";: expected"),
        ];
        for (right, wrong, error) in typos {
            self.open(wrong, BUFFER, &NAMES.replace(right, wrong), &[error]);
            self.expect_types();
            let fields = self.editor.completions(self.find("lamp.light.|max_power"));
            self.expect(fields.contains(&"max_power".into()), format!("completes {fields:?}"));
        }
    }

    /// The server does not watch shaders, but the next expansion must not be a kept one.
    fn check_edited_file(&mut self) {
        let path = format!("{}/edited.slang", env!("CARGO_TARGET_TMPDIR"));
        for (value, space) in [(1, " "), (2, "  ")] {
            fs::write(&path, format!("static const int A = {value};")).unwrap();
            let module = format!("inslang::shader! {{ #[file = {path:?}]{space}mod edited; }}");
            self.open(
                "an edited file",
                BUFFER,
                &format!("{module} fn main() {{ edited::A; }}"),
                &[],
            );
            self.expect_hover(self.find("edited::|A"), &format!("A: i32 = {value}"));
        }

        fs::write(&path, "static const int A = 3;\nint f() { return max(A, /* } */ 1; }").unwrap();
        let text = self.editor.text.replace("mod edited;", "pub mod edited;");
        self.open("a typo in a file", BUFFER, &text, &[&format!("{path:?}: expected")]);
        self.expect_hover(self.find("edited::|A"), "A: i32 = 3");
    }

    fn check_manual(&mut self) {
        let pages =
            fs::read_dir(workspace().join("docs")).unwrap().map(|page| page.unwrap().path());
        let pages =
            pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
        let mut count = 0;
        for page in pages.chain([workspace().join("README.md")]) {
            let text = fs::read_to_string(&page).unwrap();
            for (number, block) in text.split("```rust").skip(1).enumerate() {
                let (flags, rest) = block.split_once('\n').unwrap();
                let (example, _) = rest.split_once("\n```").unwrap();
                if flags.contains("ignore") || !example.contains("shader!") {
                    continue;
                }
                // As rustdoc does.
                let example = example.replace("\n# ", "\n");
                let has_main = example.contains("fn main");
                let program =
                    if has_main { example } else { format!("fn main() {{\n{example}\n}}") };
                let subject = format!("example {} of {}", number + 1, page.display());
                self.open(&subject, BUFFER, &program, &[]);
                self.expect_types();
                count += 1;
            }
        }
        assert!(count >= 20, "only {count} examples were found");
    }

    /// These have the odd spellings, the `macro_rules!` wrappers, and the imports from other crates.
    fn check_tests_of_the_macro(&mut self) {
        for name in ["source", "wrappers", "imports", "same_names"] {
            let path = format!("tests/src/api/{name}.rs");
            self.open(&path, &path, &fs::read_to_string(workspace().join(&path)).unwrap(), &[]);
        }
    }
}
