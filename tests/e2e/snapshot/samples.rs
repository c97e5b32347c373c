//! Drafts and files that several pages use.

use crate::support::*;

pub const GOTCHA: &str = "[lessonbook gotcha]
title: Install with pnpm, not npm
symptom: npm install stops
fix: Run pnpm install
prevention: Look for pnpm-lock.yaml";

pub const CLOSE_GOTCHA: &str = "[lessonbook gotcha]
title: Install with pnpm, not npm
symptom: npm install stops
fix: Enable corepack, then pnpm install with a frozen lockfile
prevention: Look for pnpm-lock.yaml";

pub const OPPOSITE_GOTCHA: &str = "[lessonbook gotcha]
title: Install with npm, not pnpm
symptom: pnpm install stops
fix: Run npm install
prevention: Look for package-lock.json";

pub const KOREAN_GOTCHA: &str = "[lessonbook gotcha]
title: 테스트 전에 빌드한다
symptom: dist 폴더가 없어 테스트가 멈춘다
fix: `make build`를 먼저 실행한다
prevention: dist 폴더가 있는지 본다";

pub const KNOWLEDGE_DRAFT: &str = "[lessonbook knowledge]
title: Stream the export
situation: Exports reach 2 GB
decision: Write rows as they arrive
reason: Memory stays flat
outcome: 40 MB at the peak";

pub const KOREAN_KNOWLEDGE: &str = "[lessonbook knowledge]
title: 설정은 한 파일에 둔다
situation: 설정이 흩어져 있다
decision: 환경 변수 대신 파일을 쓴다
reason: 검토하기 쉽다
outcome: 배포 오류가 줄었다";

pub const LESSON: &str = "[lessonbook lesson]
title: Pick categories from those in use
type: repeated mistake
symptom: A post in posts/ was on no page
cause: Pages list only known categories
rule: Take the category from an existing post
check: `grep -r category: posts` shows it";

pub const CLOSE_LESSON: &str = "[lessonbook lesson]
title: Pick known categories from those in use
type: repeated mistake
symptom: A post in posts/ was on no page
cause: Pages list only known categories
rule: Take the category from an existing post's front matter
check: `grep -r category: posts` shows it";

pub const KOREAN_LESSON: &str = "[lessonbook lesson]
title: 마이그레이션은 새 파일로 만든다
type: convention
symptom: db/001.sql을 고쳐 배포가 멈췄다
cause: 적용된 파일은 해시로 검증된다
rule: 변경마다 새 파일을 추가한다
check: `git diff db`에 수정이 없다";

pub const SIGN: &str = "[lessonbook sign]
title: Build before testing
trigger: Tests import from dist/
instruction: Run the build first";

pub const NOTE: &str = "[lessonbook memory]
name: reply-style
type: user
description: Short replies
body: Keep replies short";

pub const EVERY_KIND: [&str; 8] = [
    GOTCHA,
    KOREAN_GOTCHA,
    KNOWLEDGE_DRAFT,
    KOREAN_KNOWLEDGE,
    LESSON,
    KOREAN_LESSON,
    SIGN,
    NOTE,
];

pub const DECISION: &str = "I chose streaming instead of a buffer because exports reach 2 GB.";

pub fn bullets(count: usize) -> String {
    (0..count).map(|n| format!("- Entry {n}\n")).collect()
}

/// `draft`, as the answer to the strongest finding that waits.
pub fn for_finding(world: &World, draft: &str) -> String {
    let id = text(&world.inbox()[0]["id"]);
    draft.replacen(']', &format!(" {id}]"), 1)
}

pub fn save(world: &World, draft: &str) {
    world.run(LESSONBOOK, &["add"], draft).ok();
}
