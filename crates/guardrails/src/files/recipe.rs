//! One rule of a Makefile or a justfile.

/// Lines at the margin that do not end a rule.
const INSIDE_A_RULE: [&str; 7] = ["#", "ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"];

/// The rule for `name`, or the first rule if `name` is empty: its own line and its commands.
/// Empty if there is none.
pub fn text(file: &str, name: &str) -> String {
    let mut rule = Vec::new();
    let mut name = name;
    let mut is_inside = false;
    for line in file.trim_start_matches('\u{feff}').lines() {
        let is_continued = rule.last().is_some_and(|last: &&str| last.ends_with('\\'));
        if line.starts_with([' ', '\t']) || (is_inside && is_continued) {
            if is_inside {
                rule.push(line);
            }
        } else if !line.is_empty() && !INSIDE_A_RULE.iter().any(|start| line.starts_with(start)) {
            if name.is_empty() {
                name = targets(line).next().unwrap_or_default();
            }
            // A second rule for the same target adds to the first, or overrides it.
            is_inside = targets(line).any(|target| target == name);
            if is_inside {
                rule.push(line);
            }
        }
    }
    rule.join("\n")
}

/// What a rule does, as a shell script in which `program` makes its prerequisites.
pub fn as_script(rule: &str, program: &str) -> String {
    let mut script = String::new();
    for line in rule.lines() {
        if targets(line).next().is_none() {
            let command = line.trim_start_matches(['\t', ' ', '@', '-']);
            script += &format!("{}\n", command.replace("$(MAKE)", program));
        } else if let Some((_, needs)) = line.split_once(':') {
            let needs = needs.split('#').next().unwrap_or_default().trim();
            if !needs.is_empty() {
                script += &format!("{program} {needs}\n");
            }
        }
    }
    script
}

/// Whether a rule compiles its target. Mending such a rule is a fix like any other.
pub fn builds_its_target(rule: &str) -> bool {
    let head = rule.lines().next().unwrap_or_default();
    let is_output = |name: &str| rule.contains(&format!(" -o {name}"));
    is_output("$@") || targets(head).any(is_output)
}

/// Nothing, unless `line` opens a rule.
fn targets(line: &str) -> impl Iterator<Item = &str> {
    let names = match line.split_once(':') {
        Some((names, rest)) if !rest.starts_with('=') && !names.contains('=') => names,
        _ => "",
    };
    let is_special = line.starts_with([' ', '\t', '.', '#']);
    let names = names.split_whitespace().filter(move |_| !is_special);
    names.map(|name| name.trim_start_matches('@'))
}
