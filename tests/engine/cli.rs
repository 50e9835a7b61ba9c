//! The command, as a user runs it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use hardlabel::{Network, formats};
use serde_json::Value;
use tempfile::TempDir;

const MODEL: &str = include_str!("../samples/model-1.json");

/// A folder that holds `victim.json`.
struct Folder(TempDir);

struct Run {
    status: i32,
    out: String,
    error: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { status: output.status.code().unwrap(), out, error }
    }
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.put("victim.json", MODEL);
        folder
    }

    fn put(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn network(&self, name: &str) -> Network {
        formats::read(self.text(name).as_bytes()).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hardlabel"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    fn json(&self, line: &str, status: i32) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!((run.status, run.error.as_str()), (status, ""), "{}", run.out);
        serde_json::from_str(&run.out).unwrap()
    }
}

#[test]
fn extract_recovers_a_victim_and_writes_it() {
    let folder = Folder::new();
    let line = "extract victim.json --attack paper --seed 3 --precision 1e-12 --out found.json";
    let report = folder.json(line, 0);
    assert_eq!([&report["outcome"], &report["shape"]], ["equivalent", "2-2-1"]);
    assert_eq!([&report["seed"], &report["precision"]], [3.0, 1e-12]);
    assert!(report["queries"].as_u64().unwrap() > 100);
    assert!(report["reason"].is_string() && report["seconds"].is_f64());
    assert_eq!(report.get("audit"), None);

    let first = folder.network("found.json");
    assert!(hardlabel::audit(&folder.network("victim.json"), &first, 0).function_error < 1e-8);
    let again = folder.json(&format!("{line} --audit"), 0);
    assert_eq!((&again["queries"], folder.network("found.json")), (&report["queries"], first));
    assert!(again["audit"]["parameterError"].as_f64().unwrap() < 1e-8);
}

#[test]
fn a_person_gets_the_audit_or_the_diagnosis() {
    let folder = Folder::new();
    let run = folder.run("extract victim.json --attack paper");
    assert_eq!(run.status, 0);
    for part in ["equivalent: ", "Questions", "Max parameter error", "a constant answer"] {
        assert!(run.out.contains(part), "{}", run.out);
    }
    folder.run("random 2-4-1 --out wide.json");
    let run = folder.run("extract wide.json --attack paper --out victim.json");
    assert_eq!(run.status, 1);
    for part in ["failed: ", "against the paper's conditions", "was not written"] {
        assert!(run.out.contains(part), "{}", run.out);
    }
    assert_eq!(folder.text("victim.json"), MODEL);
}

#[test]
fn the_budget_is_kept() {
    let folder = Folder::new();
    for budget in ["50", "5e1", "0.5E2 --attack train"] {
        let report = folder.json(&format!("extract victim.json --max-queries {budget}"), 1);
        assert!((48..=50).contains(&report["queries"].as_u64().unwrap()));
        assert_eq!(report["stop"], "budget");
    }
    for budget in ["2.5", "1e-3", "1e30", "NaN", "many"] {
        let run = folder.run(&format!("extract victim.json --max-queries {budget}"));
        assert!(run.status == 2 && run.error.contains("whole number"), "{}", run.error);
    }
}

#[test]
fn a_dash_is_standard_output_and_then_holds_nothing_else() {
    let folder = Folder::new();
    for line in ["extract victim.json --out -", "random 2-2-1 --out -", "convert victim.json -"] {
        let network = formats::read(folder.run(line).out.as_bytes()).unwrap();
        assert_eq!(network.shape().to_string(), "2-2-1");
    }
    let run = folder.run("extract victim.json --report -");
    assert!(serde_json::from_str::<Value>(&run.out).unwrap()["audit"].is_object());
    assert!(run.error.contains("Questions"), "{}", run.error);
    assert!(folder.run("extract victim.json --log -").out.starts_with("query,label,"));
    for both in ["--out - --json", "--log - --report -"] {
        let run = folder.run(&format!("extract victim.json {both}"));
        assert!(run.status == 2 && run.error.contains("standard output"), "{}", run.error);
    }
    assert!(!folder.0.path().join("-").exists());
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_copy_the_log_and_the_report() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.run("random 6-40-40-3 --out large.json");
    let line = "extract large.json --attack train --patience 100 --out a.json --log b --report c";
    let mut command = folder.command(line);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().contains("training a copy"));
    let kill = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(kill.unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let report: Value = serde_json::from_str(&folder.text("c")).unwrap();
    assert_eq!([&report["outcome"], &report["stop"]], ["partial", "cancelled"]);
    assert_eq!(folder.text("b").lines().count() as u64, report["queries"].as_u64().unwrap() + 1);
    assert_eq!(folder.network("a.json").shape().inputs(), 6);
}

#[test]
fn a_victim_far_out_is_found_and_audited_where_it_lives() {
    let folder = Folder::new();
    let layers = r#"[{"weight": [[1, 0]], "bias": [5000]}]"#;
    folder.put("far.json", &format!(r#"{{"format": "hardlabel/1", "layers": {layers}}}"#));
    let report = folder.json("extract far.json --audit", 0);
    assert_eq!([&report["outcome"], &report["stop"]], ["equivalent", "done"]);
    let [low, high] = [0, 1].map(|end| report["home"][0][end].as_f64().unwrap());
    assert!(low < -5000.0 && -5000.0 < high && report["range"].is_null());
    assert!(report["audit"]["agreement"]["constant"].as_f64().unwrap() < 0.9);
}

#[test]
fn data_gives_the_range_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.put("rows.csv", "width (cm),height (cm)\n1,2\n-3,0.5\n2,2\n");
    let report = folder.json("extract victim.json --data rows.csv", 0);
    assert_eq!(report["rows"], serde_json::json!({"count": 3, "agreeing": 3}));
    assert!(report["range"][0][0].as_f64().unwrap() < -3.0);
    folder.put("wide.csv", "1,2,3\n");
    for (options, cause) in [
        ("--data rows.csv --log rows.csv", "--log names the file of --data"),
        ("--data wide.csv", "wide.csv cannot be read"),
        ("--data none.csv", "none.csv cannot be read"),
    ] {
        let run = folder.run(&format!("extract victim.json {options}"));
        assert!(run.status == 2 && run.error.contains(cause), "{options}: {}", run.error);
    }
}

#[test]
fn the_log_holds_every_query_however_long_it_gets() {
    let folder = Folder::new();
    assert_eq!(folder.run("random 700-1 --out wide.json").status, 0);
    let report = folder.json("extract wide.json --log log.csv", 0);
    let log = folder.text("log.csv");
    assert!(log.len() > 40 << 20 && log.ends_with('\n'), "{}", log.len());
    assert_eq!(log.lines().count() as u64, report["queries"].as_u64().unwrap() + 1);
}

#[test]
fn a_budget_is_a_defence_and_the_run_for_comparison_has_none() {
    let folder = Folder::new();
    assert_eq!(folder.run("random 2-2-1 --paper-conditions --out small.json").status, 0);
    for defences in ["--max-queries 1000", "--max-queries 1000 --float32"] {
        let report =
            folder.json(&format!("extract small.json --attack paper --audit {defences}"), 1);
        let sentence = report["credits"][2]["sentence"].as_str().unwrap();
        assert!(report["credits"][2]["protected"] == true && sentence.contains("as equivalent"));
    }
}

#[test]
fn random_follows_its_seed_and_convert_keeps_the_network() {
    let folder = Folder::new();
    for line in [
        "random 8-3-1 --seed 4 --out any.json",
        "random 8-3-1 --seed 4 --paper-conditions --out meets.json",
        "convert any.json COPY.JSON",
        "convert victim.json victim.json",
    ] {
        assert_eq!(folder.run(line).status, 0, "{line}");
    }
    assert_eq!(folder.network("any.json"), Network::random(&"8-3-1".parse().unwrap(), 4));
    assert!(hardlabel::diagnose(&folder.network("meets.json")).meets);
    assert_eq!(folder.text("COPY.JSON"), folder.text("any.json"));
    assert_eq!(folder.text("victim.json"), MODEL);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let folder = Folder::new();
    folder.put("nan.json", &MODEL.replace("0.25", "NaN"));
    for (line, cause) in [
        ("extract missing.json", "missing.json cannot be read"),
        ("extract nan.json --json", "NaN is not a finite number"),
        ("extract victim.json --attack guess", "no attack called"),
        ("extract victim.json --patience 0", "patience must lie"),
        ("extract victim.json --precision NaN", "precision must lie"),
        ("extract victim.json --precision -1e-9", "precision must lie"),
        ("extract victim.json --seed x", "--seed"),
        ("extract victim.json --range 5:-5", "lower number"),
        ("extract victim.json --range 0:1,0:1,0:1", "does not fit 2 inputs"),
        ("extract victim.json --out found.txt", "must end in .json"),
        ("extract victim.json --out nowhere/found.json", "folder does not exist"),
        ("extract victim.json --out .", "is a folder"),
        ("extract victim.json --out ./victim.json", "victim's own file"),
        ("extract victim.json --report victim.json", "victim's own file"),
        ("extract victim.json --out a.json --log ./a.json", "the file of --out"),
        ("random 2-0-1 --out victim.json", "at least one neuron"),
        ("random 1000000-9-1 --out victim.json", "limit"),
        ("random 2-4-1 --paper-conditions --out victim.json", "4 neurons"),
        ("convert nan.json victim.json", "line 6"),
    ] {
        let run = folder.run(line);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
        assert!(run.error.contains(cause), "{line}: {}", run.error);
    }
    assert_eq!(folder.text("victim.json"), MODEL);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("extract victim.json --out found.json");
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    assert_eq!(folder.network("found.json").shape().to_string(), "2-2-1");
}

#[cfg(unix)]
#[test]
fn writing_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let victim = folder.0.path().join("victim.json");
    fs::set_permissions(&victim, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&victim, folder.0.path().join("link.json")).unwrap();
    assert_eq!(folder.run("random 3-1 --out link.json").status, 0);
    assert_eq!(folder.network("victim.json").shape().to_string(), "3-1");
    assert_eq!(fs::metadata(&victim).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_run_says_what_it_read_and_leaves_its_report_and_queries() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert victim.json victim.safetensors").status, 0);
    let run = folder.run("extract victim.safetensors --out found.onnx --report r.json --log q.csv");
    assert!(run.out.starts_with("Read as safetensors: a 2-2-1 network"), "{}", run.out);
    assert!(run.out.contains("ReLU is assumed") && run.out.contains("roughly"));
    assert_eq!(folder.run("convert found.onnx found.json").status, 0);
    let victim = folder.network("victim.json");
    assert!(hardlabel::audit(&victim, &folder.network("found.json"), 0).agreement.share > 0.999);

    let report: Value = serde_json::from_str(&folder.text("r.json")).unwrap();
    assert!(report["audit"].is_object() && report["read"].is_array());
    let log = folder.text("q.csv");
    assert!(log.starts_with("query,label,x0,x1\n1,"));
    assert_eq!(report["queries"], log.lines().count() - 1);
    for row in log.lines().skip(1) {
        let row: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(victim.label(&row[2..]) as f64, row[1]);
    }
}

#[test]
fn a_link_brings_its_settings_and_flags_override_them() {
    use formats::link::{Demo, Source, encode};
    let folder = Folder::new();
    let mut demo = Demo::new(Source::Weights(folder.network("victim.json")));
    (demo.attack, demo.seed, demo.max_queries) = (hardlabel::Attack::Paper, 7, Some(50));
    let link = encode(&demo).unwrap();
    let report = folder.json(&format!("extract https://example.org/#{link}"), 1);
    assert_eq!([&report["seed"], &report["queries"], &report["patience"]], [7, 50, 1]);
    let flags = "--seed 8 --max-queries 99999 --patience 3";
    let report = folder.json(&format!("extract {link} {flags}"), 0);
    assert_eq!(report["patience"], 3);
    assert_eq!((&report["seed"], &report["attack"]), (&8.into(), &"paper".into()));

    let shape = "3-2-1".parse().unwrap();
    let wanted = Network::random(&shape, 5);
    let seeded = encode(&Demo::new(Source::Random { shape, seed: 5, conditions: false })).unwrap();
    folder.run(&format!("convert #{seeded} seeded.json"));
    assert_eq!(folder.network("seeded.json"), wanted);
    let example = encode(&Demo::new(Source::Example("mnist".into()))).unwrap();
    assert!(folder.run(&format!("extract {example}")).error.contains("example \"mnist\""));
    assert!(folder.run(&format!("extract {}", &link[..40])).error.contains("cut short"));
}

#[test]
fn explain_adds_the_worksheet_of_the_same_run() {
    let folder = Folder::new();
    let plain = folder.json("extract victim.json --attack paper", 0);
    let report = folder.json("extract victim.json --explain", 0);
    assert_eq!((&report["queries"], plain.get("worksheet")), (&plain["queries"], None));
    // The victim's second bias is 0.1, and that neuron's first weight -0.3.
    let bias = report["worksheet"]["solution"]["biases"][1].as_f64().unwrap();
    assert!((bias - 0.1 / 0.3).abs() < 1e-9, "{bias}");
    let text = folder.run("extract victim.json --explain").out;
    let solved = text.lines().find(|line| line.trim().starts_with("b =")).unwrap();
    assert!(solved.contains(" 0.333333") && text.contains("model signature"), "{text}");

    let refused = folder.run("extract victim.json --explain --attack walk");
    assert!(refused.status == 2 && refused.error.contains("--attack paper"));
    folder.run("random 2-4-1 --out wide.json");
    assert_eq!(folder.json("extract wide.json --explain", 1).get("worksheet"), Some(&Value::Null));
}

/// Says yes where x₁ > x₂.
const DIAGONAL: &str = r#"{"format":"hardlabel/1","layers":[{"weight":[[1,-1]],"bias":[0]}]}"#;

fn oracle(rows: &str) -> Run {
    let folder = Folder::new();
    folder.put("victim.json", DIAGONAL);
    folder.put("rows", rows);
    let rows = fs::File::open(folder.0.path().join("rows")).unwrap();
    Run::of(folder.command("oracle victim.json").stdin(rows))
}

#[test]
fn oracle_reads_rows_as_people_write_them() {
    for rows in [
        "1.5 1.25\n-2 0.5\n",
        "\u{feff}x1,x2\r\n1.5,1.25,\r\n\r\n-2,.5\r\n,,",
        ",length (cm),width (cm),label\n0,1.5,1.25,0\n1,(2),0.5,1\n",
        "# two rows\n[1.5, 1.25]\n\n( −2 ,\t+5e-1 ) # the second\n",
        "1,5;1,25\n-2\t0,5\n",
        "\"1,5\",\"1,25\"\n  -2   0,500\n",
    ] {
        let run = oracle(rows);
        assert_eq!((run.status, run.out.as_str()), (0, "1\n0\n"), "{rows:?}: {}", run.error);
    }
}

#[test]
fn oracle_names_the_line_of_a_bad_row() {
    for (row, cause) in [
        ("1 2 3", "takes 2 numbers, and this row has 3"),
        ("one two", "\"one\" is not a number"),
        ("1 nan", "not a finite number"),
        ("1e200 0", "not a finite number"),
        ("1,,2", "this row has 3"),
        (",2", "missing"),
        (",,,", "missing"),
        ("#N/A,2", "\"#N/A\" is not a number"),
        ("1,234;5", "could mean 1.234 or 1234"),
        (&"1".repeat(70_000), "bytes long"),
    ] {
        let run = oracle(&format!("2 1\n\n{row}\n2 1\n"));
        assert_eq!((run.status, run.out.as_str()), (2, "1\n"));
        assert!(
            run.error.starts_with("error: The fault is in line 3. ") && run.error.contains(cause),
            "{}",
            run.error
        );
    }
    assert_eq!(oracle("one two\n").status, 2);
}

#[test]
fn oracle_answers_each_row_before_it_has_the_next() {
    let folder = Folder::new();
    folder.put("victim.json", DIAGONAL);
    let mut command = folder.command("oracle victim.json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut rows = child.stdin.take().unwrap();
    let mut labels = BufReader::new(child.stdout.take().unwrap()).lines();
    let (mut no, mut yes) = (0.0, 1.0);
    for _ in 0..30 {
        let middle = f64::midpoint(no, yes);
        writeln!(rows, "{middle} 0.3").unwrap();
        *if labels.next().unwrap().unwrap() == "1" { &mut yes } else { &mut no } = middle;
    }
    drop(rows);
    assert!(child.wait().unwrap().success() && (yes - 0.3).abs() < 1e-8);
}

#[test]
fn compare_allows_for_scale_and_refuses_other_inputs() {
    let folder = Folder::new();
    folder.put("line.json", DIAGONAL);
    folder.put("scaled.json", &DIAGONAL.replace("1,-1", "3,-3"));
    folder.put("tilted.json", &DIAGONAL.replace("1,-1", "1,-1.5"));
    folder.put("wide.json", &DIAGONAL.replace("1,-1", "1,-1,1"));
    let same = folder.json("compare line.json scaled.json", 0);
    assert_eq!([&same["parameterError"], &same["agreement"]["share"]], [0.0, 1.0]);
    assert_eq!(folder.json("compare line.json tilted.json", 0)["parameterError"], 0.5);

    let deeper = folder.run("compare line.json victim.json");
    assert!(deeper.out.contains("only labels") && !deeper.out.contains("parameter error"));
    let wide = folder.run("compare line.json wide.json");
    assert!(wide.status == 2 && wide.error.contains("shape 3-1 and the victim 2-1"));
}

#[test]
fn defences_reach_the_report_and_the_log() {
    let folder = Folder::new();
    let line = "extract victim.json --defence refuse=0.5 --defence budget=400 --log log.csv";
    let report = folder.json(line, 1);
    assert_eq!([&report["refuse"], &report["budget"]], [0.5, 400.0]);
    assert!(
        report["queries"].as_u64().unwrap() <= 400 && folder.text("log.csv").contains(",refused,")
    );
}

#[test]
fn a_sweep_writes_a_row_for_each_value_and_seed() {
    let folder = Folder::new();
    let run = folder.run("sweep victim.json --defence budget=10:1000 --points 3 --seeds 2");
    let rows: Vec<Vec<_>> = run.out.lines().map(|line| line.split(',').collect()).collect();
    let column = |name| {
        let place = rows[0].iter().position(|own| *own == name).unwrap();
        Vec::from_iter(rows[1..].iter().map(|row| row[place]))
    };
    assert_eq!(column("value"), ["10", "10", "100", "100", "1000", "1000"]);
    assert_eq!(column("honest_refused"), ["0.99", "0.99", "0.9", "0.9", "0", "0"]);
    assert!(column("agreement")[5].parse::<f64>().unwrap() > 0.99, "{}", run.out);
    assert!(run.status == 0 && run.error.contains("Run 6 of 6"), "{}", run.error);
    for (options, cause) in [
        ("--defence noise=0.1", "exactly one"),
        ("--defence noise=1:0.1", "lower value"),
        ("--defence noise=0:1", "between 1e-12 and"),
        ("--defence noise=0.1:1 --defence noise=2", "twice"),
        ("--defence noise=0.1:1 --out victim.json", "would replace"),
    ] {
        let run = folder.run(&format!("sweep victim.json {options}"));
        assert!(
            run.status == 2 && run.out.is_empty() && run.error.contains(cause),
            "{}",
            run.error
        );
    }
}

#[test]
fn an_activation_is_given_once_and_the_papers_attack_refuses_it_unasked() {
    let folder = Folder::new();
    assert_eq!(folder.run("convert victim.json tanh.onnx --activation tanh").status, 0);
    for command in ["extract tanh.onnx", "oracle tanh.onnx", "compare tanh.onnx victim.json"] {
        let run = folder.run(&format!("{command} --activation gelu"));
        assert!(run.status == 2 && run.error.contains("its own activation, tanh"), "{}", run.error);
    }
    assert!(folder.run("compare tanh.onnx victim.json").out.contains("activations differ"));
    for (victim, cause) in [
        ("tanh.onnx", "curve"),
        ("victim.json --activation leaky-relu=0.2", "leaky ReLU"),
        ("victim.json --hide-shape", "must be told the shape"),
    ] {
        let report = folder.json(&format!("extract {victim} --explain"), 1);
        assert_eq!((&report["queries"], &report["worksheet"]), (&0.into(), &Value::Null));
        assert!(report["summary"].as_str().unwrap().contains(cause), "{report}");
    }
}
