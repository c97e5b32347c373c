//! Runs each fuzz target on its seeds, which include every input that once broke it.

mod targets;

#[test]
fn every_seed_passes_its_target() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 4] = [
        ("transcript", targets::transcript),
        ("shell", targets::shell),
        ("markdown", targets::markdown),
        ("draft", targets::draft),
    ];
    for (name, target) in targets {
        let seeds: Vec<_> = std::fs::read_dir(format!(
            "{}/tests/fuzz/seeds/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
        .collect();
        assert!(!seeds.is_empty(), "{name} has no seed");
        seeds
            .into_iter()
            .for_each(|seed| target(&std::fs::read(seed.unwrap().path()).unwrap()));
    }
}
