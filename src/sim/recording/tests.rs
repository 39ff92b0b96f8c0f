use std::io::{self, Read};

use super::*;
use crate::formats::machine_from;
use crate::model::Nanos;
use crate::script;
use crate::sim::Command;
use crate::sim::Expectation;

const MACHINE: &str = "initial: idle
params:
  speed: float
  lives: int
  on_ground: bool
  jump: trigger
  surface: {type: enum, values: [grass, 'mud, deep', '007']}
vars: {hurt: bool}
states: [idle, Größe]
transitions: [{from: idle, on: grow, to: Größe}]";

const CLEAN: &str = "\
frame,speed,on_ground,jump,event,state
1,10.5,true,,,idle
2,,false,1,grow,Größe
";
const MEANT: &str = "\
set speed = 10.5, on_ground = true
tick
expect state idle
set jump, on_ground = false
send grow
tick
expect state Größe
";

/// Hands out a byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn words(remark: &Remark) -> String {
    let help = remark.help.as_deref().unwrap_or_default();
    format!("{}: {} ({help})", remark.line.unwrap_or(0), remark.message)
}

/// The script that a recording comes to, or its error, and its warnings.
fn read_from(input: impl Read) -> (Result<String, String>, Vec<String>) {
    let machine = machine_from(MACHINE);
    let mut warnings = Vec::new();
    let commands =
        Recording::new(input, &machine, TimeColumn::Unexplained).and_then(|mut recording| {
            let mut commands = Vec::new();
            while recording.advance()? {
                let Row { values, events, dt, state, .. } = recording.row();
                let mut values = values.clone();
                values.sort_by_key(|&(id, _)| (machine[id].name == "on_ground", id));
                commands.extend((!values.is_empty()).then_some(Command::Set(values)));
                commands.extend(
                    events.iter().cloned().map(|(event, fields)| Command::Send(event, fields)),
                );
                commands.push(Command::Tick { count: 1, dt: *dt });
                commands.extend(state.map(|id| Command::Expect(Expectation::State(id))));
            }
            warnings.extend(recording.take_warnings().iter().map(words));
            Ok(script::spell(&commands, &machine))
        });
    let outcome = commands.map_err(|error| match error {
        ReadError::Content(remark) => words(&remark),
        ReadError::Io(error) => panic!("{error}"),
    });
    (outcome, warnings)
}

fn read(bytes: impl AsRef<[u8]>) -> (Result<String, String>, Vec<String>) {
    let at_once = read_from(bytes.as_ref());
    assert_eq!(read_from(Trickle(bytes.as_ref())), at_once);
    at_once
}

#[track_caller]
fn assert_means(recording: impl AsRef<[u8]>, script: &str) {
    let shown = String::from_utf8_lossy(recording.as_ref()).into_owned();
    assert_eq!(read(recording), (Ok(script.to_owned()), Vec::new()), "in:\n{shown}");
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let quoted = format!("\"{}", CLEAN.replace(',', "\", \"").replace('\n', "\"\n\""));
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n\n,,,,,,\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace("true", "Yes").replace("false", "0.0").replace(",1,", ",WAHR,"),
        CLEAN.replace(",,,", ",0,NA,"),
        CLEAN.replace("on_ground", "On Ground").replace("state", "STATE").replace("idle", "Idle"),
        CLEAN.replace("ö", "o\u{308}"),
        CLEAN.replace("10.5", "\"10,5\""),
        CLEAN.replace("frame", ""),
        quoted.trim_end_matches('"').to_owned(),
        format!("Playtest 3, \"second try\n\nEvent,Boss fight\ndt,0.016\nState\n{CLEAN}"),
        format!("# speed in m/s\n{}", CLEAN.replace("\n2", "\n# reloaded\n2")),
        format!("# {CLEAN}"),
        format!("dt,variable\n# {CLEAN}"),
        format!("Date,2024-05-01\nTime,12:00\n# {CLEAN}"),
        format!("# speed, lives\n{CLEAN}"),
        format!("# frame, speed, lives, on_ground, jump, event, state\n{CLEAN}"),
        format!("{}{CLEAN}", "Notes\n".repeat(100)),
        format!("```csv\n{CLEAN}```\n"),
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        format!("Title;;;;;\n;;;;;\n{semicolons}"),
        semicolons,
    ] {
        assert_means(text, MEANT);
    }
}

#[test]
fn a_quote_is_never_the_separator() {
    assert!(read("sep=\"\"\"\"\n\"\"\"1\n").0.is_err());
    assert_means(format!("\"sep=\"\n{CLEAN}"), MEANT);
}

#[test]
fn no_row_is_lost_in_silence_to_a_line_below_it() {
    let script = |text| read(text).0.unwrap();
    assert_eq!(
        script("speed,note\n1,a\n# speed, state, jump\n2,b\n"),
        "set speed = 1\ntick\nset speed = 2\ntick\n"
    );
    for header in ["frame,speed", "# frame,speed"] {
        let (script, warnings) = read(format!("build,dt\n1.2,0.016\n{header}\n1,5\n"));
        assert_eq!(script.unwrap(), "set speed = 5\ntick\n");
        assert!(
            warnings[0].starts_with("2: this is skipped as a note, since line 3 is the header")
        );
    }
}

#[test]
fn a_row_of_totals_is_no_tick() {
    for label in ["Total", "TOTALS:", "Grand Total", "Average", "Summe", "Итого", "Σ"] {
        let (script, warnings) = read(format!("frame,speed\n1,1\n{label},50\n"));
        assert_eq!(script.unwrap(), "set speed = 1\ntick\n", "{label}");
        assert!(warnings.concat().contains("are skipped"), "{label}");
    }
}

#[test]
fn every_common_encoding_is_read() {
    let text = CLEAN.replace('\n', "\r\n");
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_means(format!("\u{feff}{text}"), MEANT);
    assert_means([b"\xff\xfe", &little[..]].concat(), MEANT);
    assert_means([b"\xfe\xff", &big[..]].concat(), MEANT);
    assert_means(little, MEANT);
    assert_means(encoding_rs::WINDOWS_1252.encode(&text).0, MEANT);
}

#[test]
fn json_lines_are_read_as_tables_are() {
    let rows = r#"{"frame":1,"speed":10.5,"on_ground":true,"jump":false,"event":null,"state":"idle"}
{ "jump": 1, "on_ground": "no", "state": "Größe", "event": "grow", "speed": "" }
"#;
    // The second time, the keys are known, and the quick way is taken where it can be.
    for text in [rows.to_owned(), rows.replace('ö', "\\u00f6"), format!("// log\n\n{rows}")] {
        assert_means(text.repeat(2), &MEANT.repeat(2));
    }
    assert_means("{}\n{\"lives\": 2.0}\n", "tick\nset lives = 2\ntick\n");
}

#[test]
fn a_number_in_json_lines_is_taken_or_refused_alike_on_every_row() {
    let last_value = |text: String| {
        let script = read(text).0.ok()?;
        script.lines().rfind(|line| line.starts_with("set")).map(str::to_owned)
    };
    for (key, number, value) in [
        ("speed", "011", Some("11")),
        ("speed", "-.5", Some("-0.5")),
        ("speed", "2.", Some("2")),
        ("speed", "1E+2", Some("100")),
        ("lives", "-007", Some("-7")),
        ("surface", "007", Some("`007`")),
        ("speed", "1-2", None),
        ("speed", "-", None),
        ("speed", "+1", None),
        ("speed", "0x1", None),
        ("lives", "1.5", None),
    ] {
        let known = format!("{{\"{key}\":null}}\n");
        let plain = format!("{{\"{key}\":{number}}}");
        let ornate = format!(r#"{{ "at": [1, "a\": 2"], "{key}" :  {number} }}"#);
        let expected = value.map(|value| format!("set {key} = {value}"));
        for text in [plain.clone(), format!("{known}{plain}"), format!("{known}{ornate}")] {
            assert_eq!(last_value(text.clone()), expected, "{text}");
        }
    }
}

#[test]
fn cells_of_every_kind_are_read() {
    assert_means(
        "surface,dt,lives\n\"mud, deep\",33ms,-3\n007,0.5,\"1,000,000\"\n",
        "set lives = -3, surface = `mud, deep`\ntick dt=0.033s\n\
         set lives = 1000000, surface = `007`\ntick dt=0.5s\n",
    );
    assert_means("frame,speed\n1,\n2,\n", "tick\ntick\n");
}

#[test]
fn what_is_doubtful_draws_one_warning() {
    for (text, ticks, warning) in [
        ("sped,lives\n1,1\n2,2\n", 2, "1: column 1 (`sped`) is ignored: did you mean `speed`?"),
        ("lives,hurt\n1,1\n", 1, "it is a var"),
        ("lives,notes\n1,\"two\n\"\"lines\"\"\"\n2,\n", 2, "(`notes`) is ignored"),
        ("{\"lives\":1,\"at\":[1,{}]}\n{\"at\":2}\n", 2, "1: column `at` is ignored"),
        ("speed,lives\n1,1\n,\n2,2\n,\n3,3\n", 3, "3: empty rows are skipped"),
        ("frame,speed,lives\n1,1,1\n2,4\n3\n", 3, "3: the row has 2 cells of 3"),
        ("frame,speed\n1,1\nEnd of log\nTotal,\n", 1, "3: rows like `End of log`"),
        ("frame,speed\n1,1\nTotal,1\n", 1, "3: rows like `Total`"),
        ("frame,speed\n1,1\nboss,1\n", 2, "3: the row `boss` is played as a tick"),
        ("speed\n1,234\n", 1, "2: `1,234` is read as 1.234"),
        ("frame\tspeed\n1\t1,234\n2\t2,345\n", 2, "2: `1,234` is read as 1.234"),
    ] {
        let (script, warnings) = read(text);
        assert_eq!(script.unwrap().matches("tick").count(), ticks, "{text}");
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{text}: {warnings:?}");
    }
}

#[test]
fn what_is_wrong_is_refused_by_line_and_column() {
    for (text, error) in [
        ("frame,speed\r\n\r\n1,1\r\n2,fast\r\n", "4: column 2 (`speed`): `fast` is not a number"),
        ("{\"speed\":1}\n{\"speed\":1,5}\n", "the line is not valid JSON"),
        ("speed\n#N/A\n", "2: column 1 (`speed`): `#N/A` is not a number"),
        ("speed\nNaN\n", "`NaN` is not a number"),
        ("speed\n1e39\n", "is too large"),
        ("lives\n1.5\n", "is not an int"),
        ("jump\n2\n", "neither true nor false"),
        ("dt\n-1\n", "is not a duration"),
        ("state\nidel\n", "is not a state (did you mean `idle`?)"),
        ("event\nshrink\n", "is not an event"),
        ("surface\n7\n", "is not one of its values"),
        ("frame,speed\n1,10,5\n", "2: column 3 has `5`, but the header has 2 columns"),
        ("speed,lives\n\"1,234\",1\n", "a decimal comma or a thousands separator"),
        ("speed,Speed\n1,2\n", "column 2 (`Speed`) repeats column 1 (`speed`)"),
        ("speed,lives\n1,1\nspeed,lives\n", "3: column 1 (`speed`): `speed` repeats the header"),
        ("speed,notes\n1,\"oops\n2,\n3,\n", "2: a quote in this row is never closed"),
        (
            "frame,velocity\n1,2\n",
            "1: no column means anything to `test`: found `frame` and `velocity`",
        ),
        ("1,0,jump\n2,0,idle\n", "no column means anything"),
        ("{\"velocity\": 1}\n", "no column means anything to `test`: found `velocity`"),
        ("speed\n", "no rows"),
        ("\n\n", "is empty"),
        ("[{\"speed\": 1}]", "not an array"),
        ("{\"speed\": 1}\n{\"speed\": true}\n", "2: column `speed`: `true` is not a number"),
        ("{\"speed\": 1}\n{\"speed\": NaN}\n", "2: column 11: `NaN` is not a number"),
        ("{\"speed\": 1}\n{\"speed\": 2} x\n", "2: column 14: the line is not valid JSON"),
        ("{\"speed\": 1}\n{\"speed\": 2", "2: the line ends before"),
        ("{\"frame\":1,\"speed\":1}\n{\"frame\":2 \"speed\":2}", "2: column 12: the line is not"),
        ("\u{1}a\u{2}\0,b\n", "is binary"),
        ("PK\u{3}\u{4}", "save the sheet as CSV"),
    ] {
        let found = read(text).0.expect_err(text);
        assert!(found.contains(error), "{text:?}: {found}");
    }
}

#[test]
fn an_endless_row_is_refused_in_a_few_words() {
    for (start, filling) in
        [("", b'x'), ("", b'\n'), ("speed\n1\n", b'1'), ("{\"a\":\"", b'a'), ("speed\n\"", b'\n')]
    {
        let error = read_from(start.as_bytes().chain(io::repeat(filling))).0.unwrap_err();
        assert!(error.len() < 200, "{error}");
    }
    let long_cell = format!("speed\n{}\n", "x".repeat(500_000));
    assert!(read_from(long_cell.as_bytes()).0.unwrap_err().len() < 300);
}

/// The length of each tick in microseconds, or none at `tick_rate`, for a `time` column that holds
/// the words of `times`. CSV and JSON Lines have to agree.
fn ticks_under(name: &str, times: &str, said: TimeColumn) -> Result<Vec<Option<Nanos>>, String> {
    let machine = machine_from(MACHINE);
    let ticks = |text: String| {
        let mut recording = Recording::new(text.as_bytes(), &machine, said)?;
        let mut ticks = Vec::new();
        while recording.advance()? {
            ticks.push(recording.row().dt.map(|dt| dt / 1_000));
        }
        Ok(ticks)
    };
    let rows = |spell: &dyn Fn(&str) -> String| times.split(' ').map(spell).collect::<String>();
    let table = format!("{name};speed\n{}", rows(&|time| format!("{time};0\n")));
    let json = rows(&|time| match time.parse::<f64>() {
        Ok(_) => format!("{{\"{name}\": {time}, \"speed\": 0}}\n"),
        Err(_) => format!("{{\"{name}\": \"{time}\", \"speed\": 0}}\n"),
    });
    let [table, json] = [table, json].map(|text| {
        ticks(text).map_err(|error| match error {
            ReadError::Content(remark) => words(&Remark { line: None, ..*remark }),
            ReadError::Io(error) => panic!("{error}"),
        })
    });
    assert_eq!(table, json, "{times}");
    table
}

fn ticks(times: &str) -> Result<Vec<Option<Nanos>>, String> {
    ticks_under("time", times, TimeColumn::Unexplained)
}

#[test]
fn a_time_that_agrees_with_the_tick_rate_is_a_label() {
    let spellings: [&dyn Fn(f64) -> String; 9] = [
        &|time| format!("{time}"),
        &|time| format!("{}", time as f32),
        &|time| format!("{time:.3}"),
        &|time| format!("{time:.1}"),
        &|time| format!("{time:.5e}"),
        &|time| format!("{}", time.floor()),
        &|time| format!("{:.0}", time * 1e3),
        &|time| format!("{:.6}", time + 1_714_564_800.0),
        &|time| format!("12:00:{time:06.3}"),
    ];
    for spell in spellings {
        let times: Vec<String> = (0..1_000).map(|tick| spell(f64::from(tick) / 60.0)).collect();
        assert_eq!(ticks(&times.join(" ")), Ok(vec![None; 1_000]), "{}", times[1]);
    }
    assert_eq!(ticks("dawn noon dusk"), Ok(vec![None; 3]));
}

#[test]
fn a_time_that_disagrees_is_the_clock() {
    const HALF: Nanos = 500_000;
    for (times, expected) in [
        ("0.5 1.0 1.5", vec![HALF, HALF, HALF]),
        ("0,5 1 1,5", vec![HALF, HALF, HALF]),
        ("0 0.5 1", vec![0, HALF, HALF]),
        ("0 1 1.5", vec![0, 2 * HALF, HALF]),
        ("0.1 0.2 0.3", vec![100_000; 3]),
        ("0.5 1.0 NA 2.0", vec![HALF, HALF, 0, 2 * HALF]),
        ("500ms 1s 1500ms", vec![HALF, HALF, HALF]),
        ("0:00.5 0:01.0 1:01.0", vec![HALF, HALF, 120 * HALF]),
        ("1714564800.1 1714564800.6", vec![16_666, HALF]),
        ("2024-05-01T12:59:59.5Z 2024-05-01T13:00:00.0Z", vec![16_666, HALF]),
    ] {
        assert_eq!(ticks(times), Ok(expected.into_iter().map(Some).collect()), "{times}");
    }
}

#[test]
fn a_late_hitch_makes_the_time_the_clock_from_there_on() {
    let expected = vec![None, None, None, Some(499_999), Some(17_000)];
    assert_eq!(ticks("0.017 0.033 0.050 0.550 0.567"), Ok(expected));
}

#[test]
fn a_name_or_the_user_gives_the_unit() {
    let halves = Ok(vec![Some(500_000); 2]);
    for name in ["time_ms", "Time (ms)", "timeMs"] {
        assert_eq!(ticks_under(name, "500 1000", TimeColumn::Unexplained), halves, "{name}");
    }
    assert_eq!(ticks_under("time", "500 1000", TimeColumn::In(Unit::Millisecond)), halves);
    assert_eq!(ticks_under("time", "9 5.5 1:30", TimeColumn::Label), Ok(vec![None; 3]));
}

#[test]
fn a_time_that_is_not_clear_stops_the_run() {
    for (times, cause) in [
        ("1 2 3", "its unit is not clear"),
        ("0 33 67", "its unit is not clear"),
        ("0.0 33.3 33.9 66.7", "its unit is not clear"),
        ("0.50 0.50 0.50", "its unit is not clear"),
        ("1:30 1:31", "`1:30` is not clear"),
        ("1min 2min", "`1min` is not clear"),
        ("0.5 1.0 0.5", "`0.5` is earlier"),
        ("0.5 900ms", "another form"),
        ("2024-05-01T12:00:00 2024-05-02T12:00:01", "another form or date"),
        ("0.5 #N/A 1.5", "`#N/A` is not clear"),
        ("0s 200000000s", "is over 100000000 seconds"),
    ] {
        let error = ticks(times).expect_err(times);
        assert!(error.contains(cause) && error.contains("--time-unit"), "{times}: {error}");
    }
}

#[test]
fn beside_a_count_of_ticks_or_a_dt_the_time_is_a_label() {
    assert_means("time,frame,speed\n5,1,\n2,2,\n", "tick\ntick\n");
    assert_means("{\"time\":5,\"tick\":1,\"speed\":null}\n{\"time\":9}\n", "tick\ntick\n");
    assert_means("time,dt\n0.5,0.1\n1.0,\n", "tick dt=0.1s\ntick\n");
}
