//! The runtime, and the examples' WGSL, in headless Chromium, whose WebGPU runs on SwiftShader.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use inslang_compiler::Stage;
use inslang_compiler::reflect::Feature;
use serde_json::{Value, json};

const PAGE: &str = concat!("<script type=module>", include_str!("page.js"), "</script>");

const FLAGS: [&str; 8] = [
    "--headless",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

#[test]
#[ignore = "needs Chromium, and `scripts/web build`"]
fn the_runtime_works_in_chromium() {
    let site = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/web/browser-checks");
    assert!(site.exists(), "run `scripts/web build` first");
    assert_eq!(open_page(&site), "passed");

    // The panics and the debug information of Rust itself name only Rust's files.
    let program = fs::read(site.join("browser_checks_bg.wasm")).unwrap();
    let program = String::from_utf8_lossy(&program);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("web").join("");
    let mut tails = program.split(folder.to_str().unwrap()).skip(1);
    assert!(tails.all(|tail| tail.starts_with("lib.rs")), "the program holds the crate's folder");
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_compiles_every_example_and_runs_two() {
    let mut entries = super::entry_points(inslang_compiler::Profile::WebGpu);
    let is_native = |feature: &Feature| matches!(feature, Feature::RayQuery | Feature::MeshShader);
    entries.retain(|(_, entry)| !entry.features.iter().any(is_native));
    let shaders = entries.iter().map(|(name, entry)| {
        json!({ "name": name, "code": entry.wgsl, "isCompute": entry.stage == Stage::Compute })
    });
    let site = tempfile::tempdir().unwrap();
    fs::write(site.path().join("index.html"), PAGE).unwrap();
    fs::write(site.path().join("shaders"), Value::from_iter(shaders).to_string()).unwrap();
    let outcome: Value = serde_json::from_str(&open_page(site.path())).unwrap();

    let errors = outcome["errors"].as_array().unwrap().iter().map(|error| error.as_str().unwrap());
    assert_eq!(Vec::from_iter(errors).join("\n"), "");
    assert_eq!(outcome["sums"], json!([13, 25, 37]));
    let pixel = |x: usize, y: usize| {
        [0, 1, 2].map(|channel| outcome["pixels"][4 * (64 * y + x) + channel].as_f64().unwrap())
    };
    assert_eq!(pixel(20, 12), [0.0; 3]);
    for (x, y) in [(32, 12), (20, 52), (44, 52), (32, 36)] {
        let (across, up) = ((x as f64 + 0.5) / 32.0 - 1.0, 1.0 - (y as f64 + 0.5) / 32.0);
        let red = (up + 0.75) / 1.5;
        let expected = [red, (1.0 - red) / 2.0 - across, (1.0 - red) / 2.0 + across];
        let is_close = pixel(x, y)
            .iter()
            .zip(expected)
            .all(|(found, wanted)| (found - 255.0 * wanted).abs() < 2.0);
        assert!(is_close, "({x}, {y}) is {:?}, not 255 times {expected:?}", pixel(x, y));
    }
    println!("Chromium compiled {} entry points", entries.len());
}

/// Serves a folder on localhost, opens its page, and gives what that posts.
fn open_page(site: &Path) -> String {
    let site = site.to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, outcome)) = (listener.local_addr().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            // The browser may open a connection and never use it.
            let (site, sender) = (site.clone(), sender.clone());
            std::thread::spawn(move || answer(&stream, &site, &sender));
        }
    });

    let profile = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
    // It refuses to start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(format!("http://{address}/")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut browser = command.spawn().expect("install chromium, or set CHROMIUM to its path");
    let outcome = outcome.recv_timeout(Duration::from_secs(180));
    browser.kill().and_then(|()| browser.wait()).unwrap();
    String::from_utf8(outcome.expect("the page should post its outcome")).unwrap()
}

fn answer(mut stream: &TcpStream, site: &Path, outcome: &Sender<Vec<u8>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|request| request.split(' ').nth(1)).unwrap_or_default();
    if path == "/outcome" {
        let length =
            head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
        let mut posted = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut posted)?;
        _ = outcome.send(posted);
    }
    // The site is flat, so no request can reach a file outside it.
    let file = site.join(Path::new(path).file_name().unwrap_or("index.html".as_ref()));
    let kind = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "text/plain",
    };
    let body = fs::read(file).unwrap_or_default();
    let length = body.len();
    write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n")?;
    stream.write_all(&body)
}
