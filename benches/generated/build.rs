//! Generates the machines with the binary that `$FSM` names.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    let fsm = env::var("FSM").expect("$FSM names the fsm binary");
    println!("cargo:rerun-if-env-changed=FSM");
    println!("cargo:rerun-if-changed={fsm}");
    let read = |path| {
        println!("cargo:rerun-if-changed={path}");
        fs::read_to_string(path).unwrap()
    };
    let fighter = read("fighter.fsm.yaml");
    let with_hooks = ["run", "jump", "fall", "hurt"].iter().fold(fighter.clone(), |text, state| {
        text.replace(&format!("to: {state}}}"), &format!("to: {state}, do: {state}}}"))
    });
    let definitions = [
        ("with_hooks", with_hooks),
        ("fighter", fighter),
        ("jumper", read("jumper.fsm.yaml")),
        ("hero", read("../../fixtures/hero.fsm.yaml")),
    ];
    for (name, text) in definitions {
        let path = PathBuf::from(env::var("OUT_DIR").unwrap()).join(name);
        fs::write(&path, text).unwrap();
        let mut command = Command::new(&fsm);
        command.arg("gen").arg(&path).arg("-o").arg(path.with_extension("rs"));
        assert!(command.status().unwrap().success());
    }
}
