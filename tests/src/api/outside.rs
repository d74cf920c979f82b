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
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, path: &str) {
        _ = fs::remove_file(self.0.join(path));
    }

    pub fn remove_folder(&self, path: &str) {
        fs::remove_dir_all(self.0.join(path)).unwrap();
    }

    /// Saves as many editors do.
    pub fn replace(&self, path: &str, text: &str) {
        self.write("unsaved", text);
        fs::rename(self.0.join("unsaved"), self.0.join(path)).unwrap();
    }

    /// Cargo, with `gpu` as a dependency of every package.
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.join("target"));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", runtime_flags().join("\x1f"));
        cargo
    }

    /// rustc or rustdoc for `main.rs`, with `inslang` under another name.
    fn tool(&self, name: &str) -> Command {
        let mut tool = Command::new(env::var_os(name.to_uppercase()).unwrap_or(name.into()));
        tool.current_dir(&self.0).env("CARGO_MANIFEST_DIR", &self.0);
        tool.args(["main.rs", "--edition=2021"]).args(runtime_flags());
        tool
    }

    pub fn build(&self, emit: &str) -> Output {
        self.tool("rustc").args(["--emit", emit]).output().unwrap()
    }

    pub fn program(&self) -> Command {
        Command::new(self.0.join("main").with_extension(env::consts::EXE_EXTENSION))
    }

    pub fn run(&self, variables: &[(&str, &str)]) -> Output {
        self.program().envs(variables.iter().copied()).output().unwrap()
    }
}

fn runtime_flags() -> [String; 2] {
    let deps = env::current_exe().unwrap().parent().unwrap().to_owned();
    [format!("-L{}", deps.display()), format!("--extern=gpu={}", newest_runtime(&deps).display())]
}

/// Other sets of features leave other copies of the library, and only these tests ask for hot reloading.
fn newest_runtime(deps: &Path) -> PathBuf {
    let has_runtime = |library: &PathBuf| {
        let name = library.file_stem().unwrap().to_string_lossy();
        let inputs =
            name.strip_prefix("libinslang-").map(|hash| deps.join(format!("inslang-{hash}.d")));
        library.extension().is_some_and(|extension| extension == "rlib")
            && inputs.is_some_and(|path| {
                fs::read_to_string(path).is_ok_and(|text| text.contains("watch.rs"))
            })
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
        user.remove("main.d");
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

#[test]
fn a_diamond_of_crates_shares_one_struct_and_follows_its_library() {
    let user = Crate::new("diamond");
    let package = |name: &str, dependencies: &str, file: &str, source: &str| {
        let head = format!("[package]\nname = '{name}'\nedition = '2021'\n[dependencies]");
        user.write(&format!("{name}/Cargo.toml"), &format!("{head}\n{dependencies}"));
        user.write(
            &format!("{name}/src/{file}"),
            &format!("//! A crate.\n#![deny(warnings)]\n{source}"),
        );
    };
    user.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['app']");
    package("base", "", "lib.rs", "gpu::shader! { #[file = \"body.slang\"] pub mod body; }");
    package(
        "left",
        "base.path = '../base'",
        "lib.rs",
        "gpu::shader! { pub mod push {
            pub use base::body;
            public RWStructuredBuffer<Body> bodies;
            [shader(\"compute\")] [numthreads(1, 1, 1)] void run() { bodies[0].at += GRAVITY; }
        } }",
    );
    package(
        "right",
        "physics = { path = '../base', package = 'base' }",
        "lib.rs",
        "pub use hidden::weigh;
        mod hidden { gpu::shader! { pub mod weigh {
            use physics::body;
            public float weight(Body it) { return it.mass * GRAVITY + it.at.z; }
        } } }
        pub fn sample() -> physics::body::Body { physics::body::Body::new(2.0, [0.0; 3]) }",
    );
    package(
        "app",
        "left.path = '../left'\nright.path = '../right'",
        "main.rs",
        "gpu::shader! { mod app {
            use left::push;
            use right::weigh;
            [shader(\"compute\")] [numthreads(1, 1, 1)] void run() { bodies[0].mass = weight(bodies[0]); }
        } }
        fn main() -> Result<(), gpu::Error> {
            let ctx = gpu::Context::new()?;
            let bodies = &ctx.buffer(&[right::sample()])?;
            left::push::run::pipeline(&ctx)?.dispatch_groups(&left::push::Bindings { bodies }, [1; 3])?;
            app::run::pipeline(&ctx)?.dispatch_groups(&app::Bindings { bodies }, [1; 3])?;
            let body: app::Body = bodies.read()?[0];
            print!(\"{}\", body.mass);
            Ok(())
        }",
    );
    for (gravity, expected) in [(10, "30"), (4, "12")] {
        let body = "public struct Body { public float mass; public float3 at; }";
        user.write(
            "base/body.slang",
            &format!("{body} public static const float GRAVITY = {gravity};"),
        );
        let output = user.cargo().args(["run", "--offline"]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{}", errors(&output));
        // Hot reloading must not be what makes the edit count.
        assert!(errors(&output).contains("Compiling app"), "{}", errors(&output));
    }
}

/// The macro keeps expansions between builds, so each is made twice.
#[test]
fn no_change_leaves_a_stale_expansion() {
    let user = Crate::new("stale");
    let write_main = |offset: u32, scale: u32| {
        let source = format!(
            "#![deny(warnings)]
            gpu::shader! {{
                mod library {{ static const int SCALE = {scale}; }}
                #[include_dir = \"near\"] #[include_dir = \"far\"] #[define(OFFSET = {offset})] #[derive(Hash)]
                mod m {{
                    use super::library;
                    import value;
                    struct Pair {{ int frame; int other; }}
                    [HostCallable] int sum(Pair frame) {{ return SCALE * VALUE + OFFSET - frame.other; }}
                }}
            }}
            fn main() {{ print!(\"{{}}\", m::sum(m::Pair::new(0, 1))) }}"
        );
        user.write("main.rs", &source);
    };
    let write_value =
        |path, value: u32| user.write(path, &format!("static const int VALUE = {value};"));
    let assert_prints = |expected: &str| {
        for emit in ["metadata", "link"] {
            let output = user.build(emit);
            assert!(output.status.success(), "{}", errors(&output));
        }
        assert_eq!(String::from_utf8_lossy(&user.run(&[]).stdout), expected);
    };
    user.remove("near/value.slang");
    write_main(1, 10);
    write_value("far/value.slang", 2);
    assert_prints("20");
    write_value("far/value.slang", 3);
    assert_prints("30");
    write_value("near/value.slang", 4);
    assert_prints("40");
    write_main(2, 10);
    assert_prints("41");
    write_main(2, 20);
    assert_prints("81");
}

#[test]
fn a_kept_expansion_still_points_at_a_derive() {
    let user = Crate::new("derive");
    let module = "#[derive(Nope)] mod m { struct S { int a; } StructuredBuffer<S> s; }";
    user.write("main.rs", &format!("gpu::shader! {{\n{module} }} fn main() {{}}"));
    for _ in 0..2 {
        let errors = errors(&user.build("metadata"));
        assert!(errors.contains("main.rs:2:10"), "{errors}");
    }
}

#[test]
fn a_kept_expansion_gives_its_warnings_at_their_tokens() {
    let user = Crate::new("warnings");
    // No earlier run has left this module in the cache.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let build = |space: &str| {
        let source = format!(
            "gpu::shader! {{\n\
             #[define(RUN = \"{now}\")] \n\
             #[permutations({space}IDLE)] mod m {{\n\
             int truncate(float x) {{ return {space}x; }}\n\
             [numthreads(1, 1, 1)] void run() {{}} }} }} fn main() {{}}"
        );
        user.write("main.rs", &source);
        errors(&user.build("metadata"))
    };
    let entry = || {
        let deps = env::current_exe().unwrap().parent().unwrap().to_owned();
        let builds = fs::read_dir(deps.with_file_name("build")).unwrap();
        let folders = builds.flat_map(|build| fs::read_dir(build?.path().join("out/expansions")));
        let mut entries = folders.flatten().flatten().map(|entry| entry.path());
        let is_ours = |path: &PathBuf| {
            String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).contains(&now.to_string())
        };
        entries.find(is_ours).expect("the module is kept")
    };
    let (fresh, entry) = (build(""), entry());
    assert!(fresh.contains("main.rs:3:16") && fresh.contains("main.rs:4:32"), "{fresh}");
    let written = || entry.metadata().unwrap().modified().unwrap();
    let first = written();

    assert_eq!(build(""), fresh);
    let moved = build("  ");
    assert!(moved.contains("main.rs:3:18") && moved.contains("main.rs:4:34"), "{moved}");
    assert_eq!(written(), first, "the module was compiled again");
}

#[test]
fn rustdoc_shows_the_types_of_fields_as_they_are() {
    let user = Crate::new("aliases");
    let module = "struct S { float3 at; float4x4 turn; } StructuredBuffer<S> s;";
    user.write("main.rs", &format!("gpu::shader! {{ pub mod m {{ {module} }} }}"));
    for flags in [&[][..], &["--document-private-items"]] {
        let documented = user.tool("rustdoc").args(flags).output().unwrap();
        assert!(documented.status.success(), "{}", errors(&documented));
        for page in ["struct.S.html", "index.html"] {
            let text = fs::read_to_string(user.0.join("doc/main/m").join(page)).unwrap();
            assert!(!text.contains("__Alias"), "{page} with {flags:?}");
            assert_eq!(text.contains("ColumnMajor"), page != "index.html");
        }
    }
}
