//! Compiles the two files of rules/ into static tables, so that a hook parses nothing. Each key
//! becomes a field, so the compiler refuses an unknown key or value.

use heck::AsPascalCase;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};
use toml::{Table, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=rules");
    compile("failures", "Rule")?;
    compile("corrections", "Cue")
}

#[expect(
    clippy::disallowed_methods,
    reason = "it writes to the build's own folder"
)]
fn compile(name: &str, type_name: &str) -> Result<()> {
    let source = fs::read_to_string(format!("rules/{name}.toml"))?;
    let mut rows = String::new();
    let file: BTreeMap<String, Vec<Table>> = toml::from_str(&source)?;
    for rule in &file["rule"] {
        let fields = fields_of(rule)?;
        rows += &format!("{type_name} {{ {fields} ..{type_name}::DEFAULT }},\n");
    }
    let table = Path::new(&env::var("OUT_DIR")?).join(format!("{name}.rs"));
    Ok(fs::write(table, format!("&[{rows}]"))?)
}

fn fields_of(rule: &Table) -> Result<String> {
    let mut fields = String::new();
    for (key, value) in rule {
        let rust = match (key.as_str(), value) {
            ("name", Value::String(text)) => format!("{text:?}"),
            (_, Value::String(word)) => format!("{}::{}", AsPascalCase(key), AsPascalCase(word)),
            (_, Value::Integer(number)) => number.to_string(),
            (_, Value::Boolean(flag)) => flag.to_string(),
            _ => format!("&{:?}", value.clone().try_into::<Vec<String>>()?),
        };
        fields += &format!(" {key}: {rust},");
    }
    Ok(fields)
}
