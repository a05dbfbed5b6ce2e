//! Downloads are tested against a server that each test starts on loopback.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpListener;

use tempfile::TempDir;

use super::*;

const TRIANGLE: &str = "a b\nb c\nc a\n";
/// As `sha256sum` prints it for [`TRIANGLE`].
const TRIANGLE_SHA256: &str = "8170fb49e57cb84232b5f44fa43502083fa64d285c7ec1e0bd4b32205668289a";

/// Answers one request with `response`, and stays silent until the client leaves if `stalls`.
fn serve(path: &str, response: Vec<u8>, stalls: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/{path}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(&response).unwrap();
        if stalls {
            stream.read_to_end(&mut Vec::new()).ok();
        }
    });
    url
}

fn ok(body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.as_ref().len());
    [head.as_bytes(), body.as_ref()].concat()
}

fn triangle(origin: Origin) -> Source {
    let graph = File { name: "edges.txt", origin, sha256: None };
    Source { name: "triangle", credit: "Euclid", nodes: 3, edges: 3, graph, labels: None }
}

fn store() -> (TempDir, Store) {
    let root = TempDir::new().unwrap();
    let (data, cache) = (Some(root.path().join("data")), root.path().join("cache"));
    (root, Store { data, cache, timeout: Duration::from_secs(20) })
}

fn refusal(store: &Store, source: &Source) -> String {
    format!("{:#}", store.files(source, &Monitor::default()).unwrap_err())
}

#[test]
fn an_archive_is_downloaded_once_for_all_its_files() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("x/edges.txt", TRIANGLE), ("x/kinds.csv", "n,age,kind\na,5,p\nb,6,q\n")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let url = serve("x.zip", ok(archive.finish().unwrap().into_inner()), false);
    let mut source = triangle(Origin::Url(&url));
    let file = File { name: "kinds.csv", ..source.graph };
    source.labels = Some(Labels { file, columns: Some(["n", "kind"]) });
    source.graph.sha256 = Some(TRIANGLE_SHA256);

    let (_root, store) = store();
    assert!(store.require(&source).is_err());
    for _ in 0..2 {
        let dataset = store.files(&source, &Monitor::default()).unwrap().load().unwrap();
        assert_eq!(dataset.graph.edge_count(), 3);
        assert_eq!(dataset.labels.unwrap().name, "kind");
    }
    store.require(&source).unwrap();
}

#[test]
fn a_failed_download_leaves_nothing_and_says_what_to_do() {
    let cut_short = ok(TRIANGLE).split_last().unwrap().1.to_vec();
    let cases = [
        (b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n".to_vec(), false, "404"),
        (ok("a b\n"), false, "SHA-256"),
        (cut_short.clone(), false, "the download failed"),
        (cut_short, true, "timeout"),
        (Vec::new(), true, "timeout"),
    ];
    for (response, stalls, cause) in cases {
        let (_root, mut store) = store();
        if stalls {
            store.timeout = Duration::from_millis(200);
        }
        let url = serve("edges.txt", response, stalls);
        let mut source = triangle(Origin::Url(&url));
        source.graph.sha256 = Some(TRIANGLE_SHA256);
        let message = refusal(&store, &source);
        let folder = store.data.unwrap().join("triangle").display().to_string();
        assert!([cause, &url, &folder].iter().all(|part| message.contains(part)), "{message}");
        assert!(!store.cache.exists());
    }
}

#[test]
fn the_data_folder_comes_before_the_cache_and_is_checked_by_its_counts() {
    let (_root, store) = store();
    let source = triangle(Origin::Manual("the Elements"));
    assert!(refusal(&store, &source).contains("get edges.txt from the Elements"));
    let put = |root: &PathBuf, text| {
        std::fs::create_dir_all(root.join("triangle")).unwrap();
        std::fs::write(root.join("triangle/edges.txt"), text).unwrap();
    };
    put(&store.cache, TRIANGLE);
    store.files(&source, &Monitor::default()).unwrap();
    put(store.data.as_ref().unwrap(), "a b\nb c\n");
    assert!(refusal(&store, &source).contains("has 3 nodes and 2 edges"));
}

#[test]
#[ignore = "needs NODELENS_DATA"]
fn every_dataset_but_the_largest_reads_with_its_labels() {
    let store = Store::from_environment().unwrap();
    for source in CATALOG.iter().filter(|source| source.name != "twitch-gamers") {
        store.require(source).unwrap();
        let dataset = store.files(source, &Monitor::default()).unwrap().load().unwrap();
        assert_eq!(dataset.labels.is_some(), source.labels.is_some(), "{}", source.name);
    }
}
