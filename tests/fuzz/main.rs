//! Runs each fuzz target on its seeds, which include every input that once broke it.

mod targets;

use std::fs;
use std::path::Path;

#[test]
fn every_seed_passes_its_target() {
    run_seeds("transcript", targets::transcript);
    run_seeds("shell", targets::shell);
    run_seeds("markdown", targets::markdown);
    run_seeds("draft", targets::draft);
}

fn run_seeds(name: &str, target: fn(&[u8])) {
    let all_seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds");
    let seeds: Vec<_> = fs::read_dir(all_seeds.join(name)).unwrap().collect();
    assert!(!seeds.is_empty(), "{name} has no seed");
    for seed in seeds {
        target(&fs::read(seed.unwrap().path()).unwrap());
    }
}
