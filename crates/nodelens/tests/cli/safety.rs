//! Bad usage, bad outputs and interruptions.

use std::io::Read;
use std::process::Stdio;

use crate::Desk;

#[test]
fn bad_usage_exits_with_2_and_names_the_value() {
    let desk = Desk::new();
    desk.refuses("embed F/karate.csv --method node2vek", 2, &["node2vek", "node2vec"]);
    desk.refuses("embed F/karate.csv --method node2vec --set p=-1", 2, &["`p`", "-1"]);
    desk.refuses("embed F/karate.csv --method mo-struc2vec", 2, &["mo-struc2vec", "weights"]);
    desk.refuses("embed F/karate.csv --method rolx --json", 2, &["--json"]);
    desk.refuses("compare F/karate.csv --methods rolx,best", 2, &["best"]);
    desk.refuses("features F/karate.csv --features fame", 2, &["fame", "degree"]);
    desk.refuses("evaluate classify F/karate.csv", 2, &["--labels"]);
}

#[test]
fn sizes_past_a_limit_are_refused() {
    let desk = Desk::new();
    desk.refuses("embed F/karate.csv --method deepwalk --dim 1000000000", 1, &["limit", "65536"]);
    desk.refuses("compare F/karate.csv --dim 1000000000", 2, &["limit", "65536"]);
    desk.refuses("generate complete --nodes 100000000", 1, &["limit", "memory"]);
    assert!(desk.files(".").is_empty());
}

#[test]
fn outputs_are_checked_before_the_input_is_read() {
    let desk = Desk::new();
    desk.write("taken", "");
    desk.refuses("embed lost.csv --method rolx -o no/such/e.csv", 1, &["no/such"]);
    desk.refuses("embed lost.csv --method rolx -o e.xlsx", 1, &[".csv"]);
    desk.refuses("compare lost.csv -o taken", 1, &["taken"]);
    desk.refuses("compare lost.csv -o out", 1, &["lost.csv"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn no_command_overwrites_its_input() {
    let desk = Desk::new();
    desk.text("generate tree --nodes 20 -o features.csv");
    let graph = desk.read("features.csv");
    for line in [
        "features features.csv -o ./features.csv",
        "embed features.csv --method rolx -o e.csv --save-model features.csv",
        "motifs features.csv --edges features.csv",
        "walks features.csv -o features.csv",
        "compare features.csv -o .",
    ] {
        desk.refuses(line, 1, &["overwrite the input"]);
    }
    assert_eq!(desk.files("."), [("features.csv".into(), graph.into_bytes())].into());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut walks = desk.command("walks F/karate.csv --set walks=2000 --quiet");
    let mut child = walks.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_part_of_a_file() {
    let desk = Desk::new();
    desk.write("walks.txt", "earlier walks");
    let mut child = desk
        .command("walks F/karate.csv --set walks=100000,length=1000 -q -o walks.txt")
        .spawn()
        .unwrap();
    let is_writing =
        |file: std::fs::DirEntry| file.metadata().is_ok_and(|about| about.len() > 1000);
    while !std::fs::read_dir(desk.path(".")).unwrap().flatten().any(is_writing) {
        assert!(child.try_wait().unwrap().is_none());
    }
    // Not INT, which the program inherits as ignored if the tests run in the background.
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.files("."), [("walks.txt".into(), b"earlier walks".to_vec())].into());
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let desk = Desk::new();
    let program = env!("CARGO_BIN_EXE_nodelens");
    let script = format!("trap '' HUP; exec '{program}' generate complete --nodes 600 -q");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script]).current_dir(desk.path(".")).stdout(Stdio::piped());
    let mut child = shell.spawn().unwrap();
    // Once there is output the handlers are in place, and the full pipe keeps the program waiting.
    let mut output = child.stdout.take().unwrap();
    output.read_exact(&mut [0; 10]).unwrap();
    let hang_up = format!("kill -HUP {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &hang_up]).status().unwrap().success());
    std::io::copy(&mut output, &mut std::io::sink()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn low_memory_gives_a_result_or_a_refusal() {
    let desk = Desk::new();
    desk.text("generate power-law --nodes 2000 --edges 10000 -o g.csv");
    let run = |kilobytes: u32, arguments: &str| {
        let script =
            format!("ulimit -v {kilobytes}; exec '{}' {arguments}", env!("CARGO_BIN_EXE_nodelens"));
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script]).current_dir(desk.path(".")).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run(250_000, "compare g.csv --methods prone,rolx --threads 2").0, Some(0));
    // The first is refused by its estimate, and the second only when an allocation fails.
    for arguments in
        ["compare g.csv --dim 1000 -o out", "score g.csv g.emb --sample-size 10000000 --threads 2"]
    {
        desk.text("embed g.csv --method prone --dim 8 -o g.emb");
        let (status, message) = run(100_000, arguments);
        assert!(status == Some(1) && message.contains("limit of the memory"), "{message}");
        assert!(desk.files(".").keys().eq(["g.csv", "g.emb"]) && !desk.path("out").exists());
    }
}
