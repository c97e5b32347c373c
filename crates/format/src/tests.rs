use crate::{
    Document, Draft, Gist, LessonKind, Likeness, Promotion, Proposal, edit, memory, migrate,
};
use chrono::NaiveDate;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 4, 10).unwrap();

/// Files in the layouts that people use, and the titles of their entries.
#[rustfmt::skip]
const LAYOUTS: &[(&str, &[&str])] = &[
    ("", &[]),
    ("# Gotchas\n\nNothing here but prose.\n", &[]),
    ("# Lessons\n\n- One thing,\n  wrapped. More.\n\
     - Two\n  - a detail\n", &["One thing, wrapped.", "Two"]),
    ("## Lessons\n\n1. One\n2. Two", &["One", "Two"]),
    ("---\nname: x\n---\n# T\n\n## Build\n\n- **One.** a\n- **Two**: b\n\n## Test\n\n\
     * Three\n", &["One.", "Two", "Three"]),
    ("# T\n\n## One\n\nProse.\n\n```sh\n# not a heading\n- nor an item\n```\n\n## Two\n\nProse.\n\
     \n## Three\n\n- a\n- b\n", &["One", "Two", "Three"]),
    ("# T\n\n## 1. One\n\n**Problem:** a\n\n---\n\n## 4. Two\n\n- b\n\n---\n\n\
     *Last updated: 2026-01-01*\n", &["One", "Two"]),
    ("# T\n\n## Area\n\n### One\n\na\n\n### Two\n\nb\n\n## Three\n\n### Root cause\n\nc\n\n\
     ### The fix\n\nd\n", &["One", "Two", "Three"]),
    ("# T\n\n## Eins\n\n### Befund\n\na\n\n### Abhilfe\n\nb\n\n## Zwei\n\n### Befund\n\nc\n\n\
     ### Abhilfe\n\nd\n", &["Eins", "Zwei"]),
    ("# T\n\n## Area\n\n**One.** a\n\n- detail\n\n**Two.** b\n\n## Other\n\n\
     **Three**: c\n", &["One.", "Two.", "Three"]),
    ("# T\n\n| # | Rule | Why |\n|---|---|---|\n| 1 | One | a |\n\
     | 2 | Two | b |\n", &["One", "Two"]),
    ("# T\n\n## How to add\n\n1. Write it\n\n## Template\n\n```md\n## Title\n```\n\n\
     <!-- add entries below -->\n", &[]),
    ("# T\n\n<!--\n## Hidden\n\n- x\n-->\n\n## Area\n\n- (none yet)\n\n## [YYYY-MM-DD] Title\n\n\
     - Rule: …\n", &[]),
    ("# 교훈\n\n## 작성 규칙\n\n- 짧게\n\n## 2026-01-02 하나\n\n### 문제\n\n가\n\n### 해결\n\n나\n\n## 둘\n\n\
     - 증상: 다\n- 원인: 라\n", &["하나", "둘"]),
    ("# T\n\n## 2026-01-02\n\n- One\n- Two\n\n## 2026-01-03\n\n\
     - Three\n", &["One", "Two", "Three"]),
    ("# T\n\n- Mistake: one\n- Rule: a\n- Mistake: two\n\
     - Rule: b\n", &["Mistake: one", "Mistake: two"]),
    ("# T\n\n## Core Signs\n\n### Sign: One\n- **Trigger**: a\n\n---\n\n## Learned Signs\n\n\
     (They appear here)\n", &["One"]),
    ("# T\n\n- [One](#one)\n\n## One\n\na\n---\n\n## Two\n\nb\n\n## See also\n\n\
     - [x](y)\n", &["One", "Two"]),
    ("\u{feff}# 함정\r\n\r\n- **하나**\r\n  - 해결: 가\r\n- **둘**\r\n", &["하나", "둘"]),
    ("# T\n\n- One\n\n```\n- hidden\n", &["One"]),
    ("# T\n\n## One\n\na\n\n~~~\n## hidden\n", &["One"]),
    ("# T\n\nRead it:\n- at the start\n\n## Entry schema\n\n- Date:\n\n## Log\n\n\
     - **Date:** YYYY-MM-DD\n- **Rule:** …\n", &[]),
    ("# T\n\n## How signs work\n\nProse.\n\n## Preset\n\n### SIGN-1: One\na\n\n## Our signs\n\n\
     They go here as we learn.\n", &["One"]),
    ("# T\n# A second line\n\n## One\n\na\n\n## Two\n\nb\n\n## Three\n\n- c\n\
     - d\n", &["One", "Two", "Three"]),
    ("# T\n\n## Area\n\n- **One**:\n  - a\n- **Two**:\n  - b\n", &["One", "Two"]),
    ("# T\n\n2026-01-02: One\n2026-01-03: Two\n\
     2026-01-03: Three\n", &["2026-01-02: One", "2026-01-03: Two", "2026-01-03: Three"]),
    ("# T\n\n## 2026-01-02\n\n**Mistake:** One\n\n**Rule:** a\n\n**Mistake:** Two\n\n\
     **Rule:** b\n", &["Mistake: One", "Mistake: Two"]),
    ("# Lesson 1: One\n\na\n\n# Lesson 2: Two\n\nb\n", &["Lesson 1: One", "Lesson 2: Two"]),
];

fn titles(text: &str) -> Vec<String> {
    Document::parse(text)
        .entries
        .into_iter()
        .map(|entry| entry.title)
        .collect()
}

fn draft_with(kind: LessonKind, title: &str, text: &str) -> Option<Draft> {
    let value = |name| match name {
        "title" | "name" => title,
        "type" if kind == LessonKind::Memory => "user",
        "type" => "convention",
        _ => text,
    };
    Draft::new(kind, kind.own_fields().map(|name| (name, value(name)))).ok()
}

fn draft(kind: LessonKind, title: &str) -> Draft {
    draft_with(kind, title, "Run `make gen` first").unwrap()
}

fn parsed(text: &str) -> Draft {
    match Proposal::parse(text) {
        Some(Ok(Proposal::Add(draft))) => draft,
        other => panic!("{other:?}"),
    }
}

fn refusal(text: &str) -> String {
    Proposal::parse(text).unwrap().unwrap_err().to_string()
}

fn add(text: &str, draft: &Draft) -> Result<String, edit::NoPlace> {
    edit::insert(
        text,
        &draft.render(&edit::format_for(text, draft.kind(), TODAY)),
        draft.kind(),
    )
}

/// Whether `after` is `before` with one piece put in.
fn only_inserts(before: &str, after: &str) -> bool {
    let prefix = before
        .bytes()
        .zip(after.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    after.as_bytes().ends_with(&before.as_bytes()[prefix..])
}

#[test]
fn entries_are_found_in_every_layout() {
    for (text, expected) in LAYOUTS {
        assert_eq!(titles(text), *expected, "{text}");
    }
}

#[test]
fn every_kind_can_be_added_to_every_layout_again_and_again() {
    for (original, old) in LAYOUTS {
        for kind in &Vec::from_iter(LessonKind::all().take(4)) {
            let mut text = (*original).to_owned();
            for count in 1..=4 {
                let title = format!("New entry {count}");
                let after = add(&text, &draft(*kind, &title))
                    .unwrap_or_else(|_| panic!("{kind:?} in {text}"));
                assert!(
                    only_inserts(&text, &after) && titles(&after).contains(&title),
                    "{after}"
                );
                assert_eq!(titles(&after).len(), old.len() + count, "{after}");
                assert_eq!(
                    original.contains('\r'),
                    !after.replace("\r\n", "").contains('\n'),
                    "{after:?}"
                );
                text = after;
            }
        }
    }
}

#[test]
fn an_entry_follows_the_files_form_and_goes_before_its_footer() {
    let added = add(LAYOUTS[6].0, &draft(LessonKind::Gotcha, "New")).unwrap();
    assert!(
        added.contains("- b\n\n## 5. New\n- **Problem:** ")
            && added.ends_with("2026-04-10\n\n---\n\n*Last updated: 2026-01-01*\n"),
        "{added}"
    );
    assert!(
        add(LAYOUTS[10].0, &draft(LessonKind::Gotcha, "New"))
            .unwrap()
            .contains("| 2 | Two | b |\n\n- **New**\n")
    );
    assert!(
        add(LAYOUTS[16].0, &draft(LessonKind::Sign, "New"))
            .unwrap()
            .contains("(They appear here)\n\n### Sign: New\n")
    );
    assert_eq!(
        titles(&add(LAYOUTS[13].0, &draft(LessonKind::RepeatedMistake, "New")).unwrap())[0],
        "New"
    );
}

#[test]
fn an_unclosed_fence_is_reported_and_never_written_into() {
    let (text, _) = LAYOUTS[19];
    assert_eq!(Document::parse(text).unclosed_at, Some(5));
    assert!(
        add(text, &draft(LessonKind::Gotcha, "New"))
            .unwrap()
            .ends_with("```\n- hidden\n")
    );
}

#[test]
fn each_kind_has_its_form() {
    let rendered = |text: &str| {
        let draft = parsed(text);
        draft.render(&edit::format_for("", draft.kind(), TODAY))
    };
    assert_eq!(
        rendered(
            "[lessonbook gotcha 3f9a1c]\ntitle: T\nsymptom: S \"x:\"\n  goes on\nfix: F *.rs\n\
             prevention: P\non-command: `npm i`"
        ),
        "- **T**\n  - What happens: S \"x:\" goes on\n  - How to fix: F *.rs\n  - Prevention: \
         P\n  - On command: `npm i`\n  - Recorded: 2026-04-10"
    );
    assert_eq!(
        rendered(
            "[lessonbook knowledge]\ntitle: 스트리밍\nsituation: 가\ndecision: 나\nreason: 다\noutcome: 라"
        ),
        "### [2026-04-10] 스트리밍\n- **상황**: 가\n- **판단**: 나\n- **이유**: 다\n- **결과**: 라"
    );
    assert_eq!(
        rendered("[lessonbook gotcha]\ntitle: T\nfix: …\non-command: npm i\nfrom: CLAUDE.md"),
        "- **T**\n  - From: `CLAUDE.md`\n  - On command: `npm i`\n  - Recorded: 2026-04-10"
    );
    let note = parsed(
        "[lessonbook memory]\nname: ../Reply style\ntype: user\n\
         description: Short: no \"fluff\"\nbody: # Be brief",
    );
    assert_eq!(
        memory::index_line(&note),
        "- [../Reply style](reply-style.md) — Short: no \"fluff\""
    );
    assert_eq!(
        note.render(&edit::format_for("", LessonKind::Memory, TODAY)),
        "---\nname: \"../Reply style\"\ndescription: \"Short: no \\\"fluff\\\"\"\ntype: user\n\
         ---\n\n\\# Be brief"
    );
}

#[test]
fn a_bad_proposal_is_told_what_to_mend() {
    assert!(Proposal::parse("Which [lessonbook gotcha] do you mean?").is_none());
    assert!(
        refusal("[lessonbook sign]\ntitle: T\ntrigger: …").contains("`trigger`, `instruction`")
    );
    assert!(refusal("[lessonbook gotcha]\nfix: Run make").contains("lacks `title`;"));
    assert!(refusal("[lessonbook tip]\ntitle: T").contains("must name a kind"));
    assert!(refusal("[lessonbook sign]\ntitle: a\ntitle: b").contains("twice"));
    assert!(refusal("[lessonbook sign]\ntitle: a\n[lessonbook sign]").contains("two proposals"));
    let promote = Proposal::parse("[lessonbook promote ab12]\nto: CLAUDE.md")
        .unwrap()
        .unwrap();
    assert_eq!(
        promote,
        Proposal::Promote {
            id: "ab12".to_owned(),
            to: Some(Promotion::Instructions)
        }
    );
    let sign = Proposal::find_sign(
        "Still red.\n```\n[lessonbook sign]\ntitle: T\ntrigger: G\ninstruction: I\n```\nBye: now",
    );
    assert_eq!(sign.unwrap().unwrap().advice(), "I");
}

#[test]
fn the_gates_refuse_empty_lessons_and_pass_reasonable_ones() {
    let lesson = |symptom: &str, rule: &str| {
        let text = format!(
            "[lessonbook lesson]\ntitle: T\ntype: convention\nsymptom: {symptom}\ncause: c\n\
             rule: {rule}\ncheck: See the diff"
        );
        Proposal::parse(&text)
            .unwrap()
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    let symptom = "`make test` stopped on a stale schema";
    for (symptom, rule, expected) in [
        (symptom, "Be more careful", "not checkable"),
        (
            symptom,
            "Pay more attention next time when editing code.",
            "not checkable",
        ),
        (symptom, "더 조심한다", "not checkable"),
        (symptom, "앞으로는 신중하게 작업한다", "not checkable"),
        (symptom, "以后要更加小心", "not checkable"),
        (symptom, "次回からもっと気をつける", "not checkable"),
    ] {
        assert!(
            lesson(symptom, rule).contains(expected),
            "{rule}: {}",
            lesson(symptom, rule)
        );
    }
    for (symptom, rule) in [
        (
            "A new post used a category that no page lists",
            "Pick category values from those in use",
        ),
        (symptom, "Be careful to quote globs in zsh"),
        (symptom, "Rebuild the cache if the preview is broken"),
        (
            "배포 후 설정 파일이 비어 있었다",
            "배포 전에 환경 변수 목록을 주의해서 비교한다",
        ),
        ("提交时钩子拒绝了消息", "提交信息必须带作用域"),
    ] {
        assert_eq!(lesson(symptom, rule), "", "{rule}");
    }
    assert!(refusal("[lessonbook gotcha]\ntitle: Be more careful").contains("not checkable"));
}

#[test]
fn lessons_are_the_same_near_or_in_conflict() {
    let pnpm = ("Install with pnpm, not npm", "Run pnpm install");
    for (ours, theirs, expected) in [
        (
            pnpm,
            ("install with PNPM, not npm.", "Run `pnpm install`"),
            Some(Likeness::Same),
        ),
        (
            pnpm,
            ("Install with npm, not pnpm", "Run npm install"),
            Some(Likeness::Conflict),
        ),
        (
            pnpm,
            ("Use npm instead of pnpm", "npm ci"),
            Some(Likeness::Conflict),
        ),
        (
            pnpm,
            ("Always install using pnpm, not npm", "Use pnpm install"),
            Some(Likeness::Near),
        ),
        (pnpm, ("Run tests with pnpm", "Run pnpm test --run"), None),
        (
            ("Always squash merge commits", "x"),
            ("Never squash merge commits", "x"),
            Some(Likeness::Conflict),
        ),
        (
            ("Build before test", "a"),
            ("Test before build", "a"),
            Some(Likeness::Near),
        ),
        (
            ("npm 말고 pnpm을 쓴다", "pnpm install"),
            ("pnpm 말고 npm을 쓴다", "npm install"),
            Some(Likeness::Conflict),
        ),
        (
            ("테스트 전에 마이그레이션을 실행한다", "가"),
            ("테스트 전에는 마이그레이션을 먼저 실행한다", "나"),
            Some(Likeness::Near),
        ),
        (
            ("提交前先运行测试", "甲"),
            ("提交之前先运行测试", "乙"),
            Some(Likeness::Near),
        ),
        (("提交前先运行测试", "甲"), ("日志不要写入密钥", "乙"), None),
    ] {
        assert_eq!(
            Gist::new(ours.0, ours.1).likeness(&Gist::new(theirs.0, theirs.1)),
            expected,
            "{ours:?} {theirs:?}"
        );
    }
}

#[test]
fn triggers_are_read_from_their_lines_or_from_quoted_errors() {
    use crate::TriggerKind::{OnCommand, OnError};
    let values = |entry: &crate::Entry, kind| entry.triggers().get(kind).to_vec();
    let entry = |text: &str| Document::parse(text).entries.remove(0);
    let written = entry(
        "- **T**\n  - **On command:** `npm i`, `npm ci`\n  - On error: no `lock` file\n  - \
         Guard: always deny\n",
    );
    assert_eq!(
        (values(&written, OnCommand), values(&written, OnError)),
        (
            vec!["npm i".into(), "npm ci".into()],
            vec!["no `lock` file".into()]
        )
    );
    assert!(written.is_guard());
    let by_hand = entry(
        "# G\n\n## Port\n\nIf `npm run dev` says `Address already in use` or \"cannot bind \
         socket\", see `error`.\n",
    );
    assert_eq!(
        values(&by_hand, OnError),
        ["Address already in use", "cannot bind socket"]
    );
}

#[test]
fn a_repeat_raises_the_count_and_earns_tags() {
    let lesson = draft(LessonKind::RepeatedMistake, "T");
    let repeat = |text: &str| {
        super::count_repeat(
            text,
            &Document::parse(text).entries[0],
            &lesson,
            TODAY.succ_opt().unwrap(),
        )
        .unwrap()
    };
    let twice = repeat(&add("", &lesson).unwrap());
    let tail = "- Occurrences: 2 (first 2026-04-10 / last 2026-04-11)\n\
     - Tags: #guard-candidate (event: PreToolUse, check: Run `make gen` first)";
    assert!(twice.ends_with(&format!("{tail}\n")), "{twice}");
    assert_eq!(
        repeat(&twice),
        twice
            .replace("Occurrences: 2", "Occurrences: 3")
            .replace("first)\n", "first) #promotion-candidate\n")
    );
    let korean = "## [2026-03-02] 제목\n- 규칙: 가\n- 발생: 2회 (최초 2026-03-02 / 최근 2026-03-09)\n\
     - 태그: #내것\n";
    assert!(repeat(korean).contains(
        "- 발생: 3회 (최초 2026-03-02 / 최근 2026-04-11)\n- 태그: #내것 #가드-훅-후보 (event"
    ));
}

#[test]
fn only_a_real_gotchas_section_is_migrated() {
    let skill = "# S\n\n## Common gotchas\n\n- One\n- Two\n\n## Next\n\nx\n";
    let (left, moved) = migrate::find(skill)
        .unwrap()
        .move_into(skill, "# G\n\n## Old\n\nProse.\n", "gotchas.md")
        .unwrap();
    assert_eq!(
        left,
        "# S\n\n## Common gotchas\n\nSee [gotchas.md](gotchas.md).\n\n## Next\n\nx\n"
    );
    assert_eq!(titles(&moved), ["Old", "One", "Two"]);
    for untouched in [
        left.as_str(),
        "# S\n\n```\n## Gotchas\n- x\n```\n",
        "# S\n\n## Gotchas\n\n- See references/gotchas.md\n",
        "## Gotchas\n",
    ] {
        assert!(migrate::find(untouched).is_none(), "{untouched}");
    }
}

fn markdown() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "# ",
        "## ",
        "### ",
        "- ",
        "  - ",
        "1. ",
        "> ",
        "**",
        "`",
        "```",
        "~~~",
        "---",
        "<!--",
        "-->",
        "| a | b |",
        "|---|---|",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "Fix: ",
        "Sign: ",
        "[2026-01-02] ",
        "Template",
        "word",
        "말",
        "😀",
        "\\",
        "<b>",
        "[x](y)",
        "&amp;",
        "_",
        "\u{feff}",
        "\u{202e}",
    ]);
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_panics_the_readers(text in markdown(), other in "\\PC{0,80}") {
        for text in [&text, &other] {
            for entry in Document::parse(text).entries {
                prop_assert!(text.get(entry.span.clone()).is_some());
                entry.triggers();
                entry.gist();
                entry.occurrences();
                edit::remove(text, entry.span.clone());
                super::promotion::as_rule(&entry);
            }
            super::passages(text);
            migrate::find(text);
            Proposal::parse(&format!("[lessonbook gotcha]\ntitle: {text}"));
        }
    }

    #[test]
    fn an_add_leaves_all_other_entries_intact(text in markdown(), kind in 0..4_usize) {
        let after = add(&text, &draft(LessonKind::all().nth(kind).unwrap(), "New"));
        prop_assume!(after.is_ok());
        let (before, after) = (Document::parse(&text).entries, after.unwrap());
        let entries = Document::parse(&after).entries;
        prop_assert!(only_inserts(&text, &after));
        prop_assert_eq!(entries.len(), before.len() + 1);
        prop_assert!(before.iter().all(|old| entries.iter().any(|new| new.text == old.text)));
    }

    #[test]
    fn any_field_text_makes_one_entry_that_shows_its_title(
        title in markdown(),
        text in markdown(),
        kind in 0..4_usize,
    ) {
        let kind = LessonKind::all().nth(kind).unwrap();
        let Some(new) = draft_with(kind, &format!("T{title}"), &format!("Run x.sh {text}")) else {
            return Ok(());
        };
        let file = add(&add("# File\n", &new).unwrap(), &draft(kind, "Other")).unwrap();
        let titles = titles(&file);
        prop_assert!(titles.len() == 2 && titles.contains(&new.title().to_owned()), "{}", file);
        prop_assert!(!file.contains(['\r', '\t', '\u{202e}']), "{}", file);
        prop_assert!(Document::parse(&file).unclosed_at.is_none(), "{}", file);
    }
}

#[test]
fn an_entry_takes_its_files_labels_and_reads_back() {
    let gotcha = |title, fix| {
        let fields = [
            ("title", title),
            ("symptom", "a"),
            ("fix", fix),
            ("prevention", "b"),
        ];
        Draft::new(LessonKind::Gotcha, fields).unwrap()
    };
    let english = gotcha("Use pnpm", "Run pnpm");
    let korean = gotcha("설치는 pnpm으로", "pnpm을 쓴다");
    for (file, draft, labels) in [
        ("", &korean, ["증상: ", "해결: ", "예방: "]),
        (
            "- **태그 서명**\n  - How to fix: x\n",
            &korean,
            ["What happens: ", "How to fix: ", "Prevention: "],
        ),
        (
            "- **A**\n- **B**\n- **C**\n- **D**\n- **E**\n  - Solution: x\n",
            &korean,
            ["What happens: ", "Solution: ", "Prevention: "],
        ),
        (
            "- **Signing**\n  - How to fix: x\n",
            &korean,
            ["What happens: ", "How to fix: ", "Prevention: "],
        ),
        (
            "## 태그 서명\n- **문제**: x\n- **해결책**: y\n",
            &english,
            ["**문제**: ", "**해결책**: ", "**예방**: "],
        ),
        (
            "## Signing\n\n**Problem:** x\n\n**Fix (v2):** y\n",
            &english,
            ["**Problem:** ", "**Fix:** ", "**Prevention:** "],
        ),
        (
            "## タグ\n- 症状：x\n- 対処：y\n- 再発防止：z\n",
            &english,
            ["症状：", "対処：", "再発防止："],
        ),
        (
            "- **Signing**\n  - Problem: x\n  - Lösung: y\n  - Vorbeugung: z\n",
            &english,
            ["Problem: ", "Lösung: ", "Vorbeugung: "],
        ),
    ] {
        let entries = Document::parse(&add(file, draft).unwrap()).entries;
        let new = entries.iter().find(|it| it.title == draft.title()).unwrap();
        for label in labels {
            assert!(new.text.contains(&format!("- {label}")), "{}", new.text);
        }
        assert_eq!(new.advice().as_deref(), Some(draft.advice()));
        assert_eq!(new.date(), Some(TODAY));
    }
}

#[test]
fn an_entry_keeps_to_an_order_that_means_something() {
    use LessonKind::{Gotcha, Knowledge};
    for (file, kind, places) in [
        ("- **A**\n- **B**\n- **C**\n", Gotcha, vec![0, 1, 2, 3]),
        (
            "## X\n\n- **A**\n- **B**\n\n## Y\n\n- **C**\n- **D**\n",
            Gotcha,
            vec![2, 3, 4],
        ),
        ("## 1. A\n\na\n\n## 2. B\n\nb\n", Gotcha, vec![2]),
        ("## Trap 1: A\n\na\n\n## Trap 2: B\n\nb\n", Gotcha, vec![2]),
        (
            "## 2025-01-01 A\n\na\n\n## 2025-02-01 B\n\nb\n",
            Gotcha,
            vec![2],
        ),
        (
            "### [2025-01-01] A\n\na\n\n### [2025-02-01] B\n\nb\n",
            Knowledge,
            vec![1, 2],
        ),
        (
            "### [2025-02-01] A\n\na\n\n### [2025-01-01] B\n\nb\n",
            Knowledge,
            vec![0],
        ),
    ] {
        let mut taken = std::collections::BTreeSet::new();
        for number in 0..30 {
            let title = format!("New {number}");
            let entry = draft(kind, &title).render(&edit::format_for(file, kind, TODAY));
            let all = titles(&edit::insert_shared(file, &entry, kind).unwrap());
            taken.extend(all.iter().position(|read| *read == title));
        }
        assert_eq!(Vec::from_iter(taken), places, "{file}");
    }
}
