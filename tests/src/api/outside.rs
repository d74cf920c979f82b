//! Programs that are built while the tests run, as a user's crate would be.
//!
//! They are compiled by rustc alone, against the `inslang` that cargo has built for these tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

/// A folder that stands in for a user's crate.
pub struct Crate(PathBuf);

impl Crate {
    pub fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.0.join(path), text).unwrap();
    }

    /// rustc or rustdoc for `main.rs`, with `inslang` under another name.
    fn tool(&self, name: &str) -> Command {
        let deps = env::current_exe().unwrap().parent().unwrap().to_owned();
        let mut tool = Command::new(env::var_os(name.to_uppercase()).unwrap_or(name.into()));
        tool.current_dir(&self.0).env("CARGO_MANIFEST_DIR", &self.0);
        tool.args(["main.rs", "--edition=2021", "-L"]).arg(&deps);
        tool.arg("--extern").arg(format!("gpu={}", newest_runtime(&deps).display()));
        tool
    }

    pub fn build(&self, emit: &str) -> Output {
        self.tool("rustc").args(["--emit", emit]).output().unwrap()
    }

    pub fn run(&self, variables: &[(&str, &str)]) -> Output {
        let mut program =
            Command::new(self.0.join("main").with_extension(env::consts::EXE_EXTENSION));
        program.envs(variables.iter().copied()).output().unwrap()
    }
}

/// Other sets of features leave other copies of the library, and only some have the runtime.
fn newest_runtime(deps: &Path) -> PathBuf {
    let has_runtime = |library: &PathBuf| {
        let name = library.file_stem().unwrap().to_string_lossy();
        let inputs =
            name.strip_prefix("libinslang-").map(|hash| deps.join(format!("inslang-{hash}.d")));
        library.extension().is_some_and(|extension| extension == "rlib")
            && inputs
                .is_some_and(|it| fs::read_to_string(it).is_ok_and(|it| it.contains("context.rs")))
    };
    let libraries =
        fs::read_dir(deps).unwrap().map(|entry| entry.unwrap().path()).filter(has_runtime);
    libraries.max_by_key(|library| library.metadata().unwrap().modified().unwrap()).unwrap()
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn every_file_that_was_read_is_a_dependency() {
    let user = Crate::new("includes");
    user.write("main.rs", "gpu::shader! { #[file = \"a.slang\"] mod a; }\nfn main() { _ = a::N; }");
    user.write("a.slang", "#include \"b.slangh\"\nstatic const int N = DEPTH;\n");
    user.write("b.slangh", "#include \"c.slangh\"\n");
    for (innermost, builds) in [("#define DEPTH 3\n", true), ("", false)] {
        user.write("c.slangh", innermost);
        _ = fs::remove_file(user.0.join("main.d"));
        let output = user.build("dep-info,metadata");
        assert_eq!(output.status.success(), builds, "{}", errors(&output));
        // Cargo rebuilds when a file in this list changes.
        let dependencies = fs::read_to_string(user.0.join("main.d")).unwrap();
        assert!(["a.slang", "b.slangh", "c.slangh"].iter().all(|file| dependencies.contains(file)));
        if !builds {
            let errors = errors(&output);
            assert!(
                errors.contains("a.slang:2:22") && errors.contains("int N = DEPTH;"),
                "{errors}"
            );
            assert!(errors.contains("due to 1 previous error"), "{errors}");
        }
    }
}

#[test]
fn a_shader_s_comments_are_neither_doctests_nor_warnings() {
    let user = Crate::new("comments");
    let comment = "Takes a[i] to Pair<T>, see https://example.com/a or [b](https://example.com/b).
```
fenced
```

    indented

- ```
  listed
  ```

>     quoted

> ~~~
> tildes

`a[i] < b` stays, and this is never closed:
````rust
open";
    let commented =
        |mark: &str| comment.lines().map(|line| format!("{mark} {line}\n")).collect::<String>();
    let (inner, outer) = (commented("//!"), commented("///"));
    let module = format!(
        "{inner}{outer}struct S {{\n{outer}int a; }}\n{outer}enum E {{\n{outer}A }}\n\
         {outer}RWStructuredBuffer<S> s;\n{outer}static const int N = 1;\n\
         {outer}[numthreads(1, 1, 1)] void run() {{ s[0].a = N; }}"
    );
    user.write("main.rs", &format!("//! A crate.\ngpu::shader! {{ pub mod m {{ {module} }} }}"));

    let documented = user.tool("rustdoc").args(["-Dwarnings", "-Dmissing_docs"]).output().unwrap();
    assert!(documented.status.success(), "{}", errors(&documented));
    let page = fs::read_to_string(user.0.join("doc/main/m/struct.S.html")).unwrap();
    for text in
        ["Takes a[i] to Pair&lt;T&gt;", "<code>a[i] &lt; b</code>", ">b</a>", "fenced</code>"]
    {
        assert!(page.contains(text), "the page lacks `{text}`");
    }
    let tested = user.tool("rustdoc").args(["--test", "--test-args=--list"]).output().unwrap();
    let listed = String::from_utf8_lossy(&tested.stdout);
    assert!(listed.contains("0 tests"), "{listed}{}", errors(&tested));
}
