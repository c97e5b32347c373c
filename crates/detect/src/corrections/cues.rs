//! The wording of corrections in English, Korean, Chinese and Japanese.
//!
//! Phrases are matched against folded text, which has no spaces beside CJK characters.

use lessonbook_text::PhraseTable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Makes a sentence a candidate.
    Main,
    /// The same, in words that people also use to specify a feature. Without the topic, it is not enough for an ask.
    Ambiguous(Topic),
    /// Only raises or lowers a candidate's score.
    Modifier,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Something that Claude does as it works.
    Work,
    /// Things with names of their own, such as tools.
    Names,
}

/// The kind of sentence in which a cue counts.
#[derive(Clone, Copy)]
pub enum Form {
    Any,
    Statement,
    Directive,
}

#[cfg_attr(
    not(test),
    expect(dead_code, reason = "the examples are checked by tests")
)]
pub struct Cue {
    pub name: &'static str,
    pub reason: &'static str,
    pub role: Role,
    pub form: Form,
    pub weight: i32,
    pub phrases: &'static [&'static str],
    pub matches: &'static [&'static str],
    pub rejects: &'static [&'static str],
}

pub const FORBIDDEN_FILE: &str = "forbidden-file";
pub const WAY_OF_WORKING: &str = "way-of-working";
pub const ONE_TASK: &str = "one-task";
/// Beside one of these, words about the program are only the subject of a rule.
pub const OUTLAST_A_TASK: [&str; 6] = [
    FORBIDDEN_FILE,
    "from-now-on",
    "from-now-on-cjk",
    "told-you",
    "our-practice",
    WAY_OF_WORKING,
];

pub static TABLE: PhraseTable<Cue> = PhraseTable::new(&CUES, |cue| cue.phrases);

#[rustfmt::skip]
pub static CUES: [Cue; 24] = [
    Cue {
        name: FORBIDDEN_FILE, reason: "Claude changed a file that it must leave alone",
        role: Role::Main, form: Form::Any, weight: 7,
        phrases: &["never…touch", "^never edit", "^never modify", "told you not to touch", "told you not to edit", "not allowed to edit", "not allowed to touch", "절대…건드리지", "절대…수정하지", "건드리지말라", "수정하지말라", "绝对不要改", "绝对不要修改", "禁止修改", "絶対…触らない", "絶対…編集しない", "編集禁止"],
        matches: &["Never edit the generated client by hand", "마이그레이션 파일은 절대 수정하지 마"],
        rejects: &["Edit the generated client"],
    },
    Cue {
        name: "from-now-on", reason: "The user says that it holds for the future",
        role: Role::Main, form: Form::Statement, weight: 7,
        phrases: &["from now on", "going forward", "from here on", "^in the future", "^in future", "^next time", "for future reference", "as a rule", "^remember:", "^remember to", "^remember that", "^rule:", "standard:", "convention:", "house rule", "our convention", "don't ever", "do not ever", "never again", "please remember to", "please remember that", "no more…ever"],
        matches: &["From now on run the linter first", "Next time, ask before you push"],
        rejects: &["We may need caching in the future", "What happens next time?"],
    },
    Cue {
        name: "from-now-on-cjk", reason: "The same in Korean, Chinese or Japanese, in a sentence that gives an order",
        role: Role::Main, form: Form::Directive, weight: 7,
        phrases: &["앞으로는", "앞으론", "앞으로도", "다음부터", "다음부턴", "이후로는", "이후부터는", "이제부터는", "지금부터는", "명심", "다시는", "以后都", "以後都", "之后都", "之後都", "以后不要", "以后别", "以后请", "以后所有", "后续所有", "后续都", "往后", "从现在", "從現在", "请记住", "請記住", "不要再", "别再", "別再", "以後は", "今後は", "これからは", "次から", "次回から", "次回以降", "以降は", "覚えておいて", "二度と"],
        matches: &["다음부터 커밋 메시지는 한국어로 써줘", "以后都用 pnpm 安装依赖", "今後はコミット前にテストを実行してください"],
        rejects: &["앞으로는 어떻게 할까?", "今後は未定です"],
    },
    Cue {
        name: "later-cjk", reason: "The same, in words that can also just mean \"later\"",
        role: Role::Main, form: Form::Directive, weight: 7,
        phrases: &["^앞으로", ",앞으로", "^향후", "기억해", "^以后", ",以后", "^以後", "今后", "下次", "记住", "記住", "一律", "今後", "^これから,"],
        matches: &["앞으로 커밋 메시지는 한국어로 써줘", "以后提交前先跑测试"],
        rejects: &["앞으로 어떻게 할까?", "登录以后页面是空白的", "今後の方針を教えて", "앞으로 가기를 추가해줘"],
    },
    Cue {
        name: "always-never", reason: "An order with no end",
        role: Role::Main, form: Form::Statement, weight: 6,
        phrases: &["^always", "^never", "^and always", "^and never", "^but never", ", always", ", never", ": always", ": never", "please always", "please never", "should not…ever", "shouldn't…ever", "we always", "we never", "every time you", "whenever you", "each time you", "every new…needs", "every new…must", "every new…should", "you should always", "you should never", "you must always", "you must never", "we should always", "we should never", "you to always"],
        matches: &["Always run the tests before you commit", "No, never push to main"],
        rejects: &["The button always stays grey", "It never returns"],
    },
    Cue {
        name: "should-always", reason: "The same, said of something that could be the program",
        role: Role::Ambiguous(Topic::Work), form: Form::Statement, weight: 6,
        phrases: &["should always", "should never", "must always", "must never", "to always"],
        matches: &["Tests should never use the network"],
        rejects: &["Should it always be sorted?"],
    },
    Cue {
        name: "always-never-cjk", reason: "The same in Korean, Chinese or Japanese, in a sentence that gives an order",
        role: Role::Ambiguous(Topic::Work), form: Form::Directive, weight: 5,
        phrases: &["항상", "언제나", "절대로", "절대…마", "절대…말", "절대…안돼", "절대…금지", "반드시", "무조건", "매번", "때마다", "때는꼭", "전에꼭", "전에는꼭", "每次都要", "每次…要", "每次…请", "每次…先", "始终", "永远", "总是要", "一定要", "务必", "千万", "都要", "必ず", "常に", "いつも", "毎回", "絶対に", "면꼭", "후에꼭", "후에는꼭", "때꼭", "다음에는", "이제부터", "总是使用", "总是用", "总是先"],
        matches: &["커밋 전에는 항상 테스트를 돌려줘", "每次提交前都要跑测试", "コミット前に必ずテストを実行して"],
        rejects: &["로그인하면 항상 느립니다", "毎回時間がかかります"],
    },
    Cue {
        name: "told-you", reason: "The user has had to say it before",
        role: Role::Main, form: Form::Any, weight: 6,
        phrases: &["i told you", "i've told you", "i already told", "i already said", "i said not", "i said no", "i asked you not", "how many times", "why…you still", "why…you…again", "why…you keep", "^why again", "^you keep", "^you always", "^stop using", "^stop doing", "^stop adding", "^stop running", "^stop asking", "왜또", "왜자꾸", "왜계속", "라고했잖", "라고했는데", "라고했지", "말했잖", "랬잖", "라니까", "몇번을말", "몇번이나말", "자꾸…하지마", "怎么又", "为什么又", "为啥又", "為什麼又", "你又", "我说过", "说过了", "不是说了", "不是说过", "不是让你", "都说了", "说了多少", "って言って", "って言った", "と言った", "と言いました", "言ったよね", "何度も言", "何回言", "なんでまた", "なぜまた", "どうしてまた", "i've said…before", "i said…before", "i already asked", "you did it again", "you're doing it again", "^again, do not", "^again, don't", "for the last time", "매번말하", "전에도말", "아까도말", "또…하네$", "老是忘", "总是忘", "你怎么老", "你怎么总", "跟你说过", "前にも言", "さっきも言", "また同じミス", "また同じこと", "please stop using", "please stop doing", "please stop adding", "please stop asking", "i asked you to use", "말랬", "라고했을텐데", "^说了", "왜매번", "같은실수"],
        matches: &["Why are you using npm again?", "pnpm 쓰라고 했잖아", "왜 또 npm을 써?", "怎么又用 npm 了？", "pnpm を使ってって言ったよね"],
        rejects: &["Why is the build slow again?", "왜 안 되는 걸까？"],
    },
    Cue {
        name: "this-not-that", reason: "The user names what to use and what not to",
        role: Role::Ambiguous(Topic::Names), form: Form::Statement, weight: 5,
        phrases: &["use…, not", "^use…not", "^no…use…not", "not…, use", "not…; use", "don't…, use", "don't use", "do not use", "we use…not", "^no, we use", "^use…instead", ", use…instead", "please use…instead", "그게아니라", "말고…써", "말고…쓰", "말고…사용", "말고…로해", "대신…써", "대신…사용해", "아니라…써", "아니라…사용", "아니라…로해", "쓰지마", "쓰지말", "사용하지마", "사용하지말", "不要用", "别用", "別用", "不要使用", "用…而不是", "不是…是用", "不是…用", "ではなく…使", "じゃなくて…使", "じゃなく…使", "代わりに…使って", "使わないで", "使わず", "말고…실행", "말고…돌려", "대신…쓰세", "대신…쓰자", "ではなく…でお願い", "じゃなくて…でお願い"],
        matches: &["Use pnpm, not npm", "Not yarn, use bun", "그게 아니라 pnpm으로 해", "不要用 npm，用 pnpm", "npm ではなく pnpm を使って"],
        rejects: &["Can we use pnpm, not npm?", "I could not use the app"],
    },
    Cue {
        name: "unasked", reason: "Claude must not act without leave",
        role: Role::Main, form: Form::Statement, weight: 5,
        phrases: &["don't…without asking", "do not…without asking", "don't…unless i", "do not…unless i", "^only…when i tell", "^only…when i ask", "^only…when i say", "허락없이…지마", "임의로…지마", "마음대로…지마", "맘대로…지마", "시키지않…지마", "요청하지않…지마", "라고할때만", "不要擅自", "别擅自", "没让你…不要", "没让你…别", "未经…不要", "勝手に…ないで", "指示していない…ないで", "頼んでいない…ないで"],
        matches: &["Don't push unless I ask", "허락 없이 설치하지 마", "不要擅自修改配置", "勝手に消さないで"],
        rejects: &["It closes without asking", "勝手に閉じる"],
    },
    Cue {
        name: "our-practice", reason: "The user says what this project or team does",
        role: Role::Main, form: Form::Statement, weight: 4,
        phrases: &["^we use", "we use…here", "we only use", "this repo uses", "this project uses", "our team uses", "in this repo…we", "in this project…we", "이프로젝트는…사용", "이프로젝트는…써", "이프로젝트에서는", "우리팀은", "우리프로젝트는", "저희팀은", "这个项目用", "这个项目使用", "本项目使用", "我们项目…用", "我们团队…用", "このプロジェクトでは", "このリポジトリでは", "うちのチームでは", "이저장소에서는", "이레포에서는"],
        matches: &["This repo uses pnpm", "우리 팀은 squash merge만 써", "这个项目用的是 pnpm", "このプロジェクトでは uv です"],
        rejects: &["What does this repo use?", "이 프로젝트는 뭘 사용해?"],
    },
    Cue {
        name: "write-it-down", reason: "The user wants it kept as a rule",
        role: Role::Main, form: Form::Any, weight: 3,
        phrases: &["in claude.md", "to claude.md", "the claude.md", "in agents.md", "to agents.md", "so we don't…again", "don't…in future", "don't…in the future", "claude.md에", "agents.md에", "규칙으로", "写到claude.md", "写进claude.md", "加到claude.md", "claude.mdに", "agents.mdに", "規約", "ルールに"],
        matches: &["Put that in CLAUDE.md", "이건 규칙으로 남겨줘"],
        rejects: &["What is CLAUDE.md for?"],
    },
    Cue {
        name: "language", reason: "Which language to write in is rarely a matter of one task",
        role: Role::Ambiguous(Topic::Work), form: Form::Statement, weight: 4,
        phrases: &["in english", "in korean", "in japanese", "in chinese", "영어로", "한국어로", "한글로", "존댓말", "用中文", "用英文", "说中文", "使用中文", "英語で", "英語に", "日本語で", "日本語に"],
        matches: &["Answer in Korean", "주석은 영어로 작성해줘", "请用中文回答", "日本語で答えて"],
        rejects: &["Add a Korean locale"],
    },
    Cue {
        name: "prohibition", reason: "The user rules something out, perhaps only for now",
        role: Role::Main, form: Form::Statement, weight: 3,
        phrases: &["^don't", "^do not", "^dont", ", don't", ", do not", "please don't", "please do not", "let's not", "we don't", "you shouldn't", "you should not", "no need to", "no point", "there is no need", "^avoid", "without asking", "지마", "지말", "금지", "면안돼", "면안됩", "不要", "^别", ",别", "不许", "不准", "禁止", "不需要", "ないで", "やめて", "しないように", "不要です", "いらない", "ダメ"],
        matches: &["Don't commit until I say so", "푸시하지 마", "不要自动提交", "コミットしないで"],
        rejects: &["I don't see the button", "No worries, 계속해줘"],
    },
    Cue {
        name: "challenge", reason: "A question that faults Claude's way of working",
        role: Role::Main, form: Form::Any, weight: 3,
        phrases: &["why aren't you", "why aren't we", "why didn't you", "why don't you", "why did you", "why are you", "why won't you", "why do you", "shouldn't you", "shouldn't we", "you forgot", "^can't the", "^can't we", "^can't you", "you should have", "you didn't", "you are…why", "yet you", "왜…했어", "왜…안했", "왜…했나", "왜…작성", "你为什么", "为什么不用", "为什么没有", "你忘了", "なんで…したの", "なぜ…しない", "なんで…しない", "忘れてる"],
        matches: &["Why didn't you run the formatter?", "你为什么直接改了配置？"],
        rejects: &["Why is it slow?"],
    },
    Cue {
        name: "norm", reason: "The user says how things are done",
        role: Role::Main, form: Form::Statement, weight: 2,
        phrases: &["i prefer", "we prefer", "^prefer", "i'd rather", "you should…before", "you should…after", "you should use", "you should run", "you should ask", "we should", "must not", "should not be", "like the existing", "as the existing", "follow the…convention", "follow the…pattern", "make sure to", "make sure you", "^only", "^use", "instead of", "instead$", "rather than", "야해$", "야돼$", "야지$", "야합니다", "야해요", "야한다", "도록해", "도록하", "선호", "말고", "대신", "아니라", "应该", "必须", "改用", "统一", "记得", "ように$", "ようにして", "べき", "必須", "統一", "ではなく", "じゃなく", "こと$", "때만해", "먼저…하고", "먼저…돌리고"],
        matches: &["I prefer small commits", "테스트는 pytest로 돌려야 해", "应该先写测试", "小さくコミットするように"],
        rejects: &["Add a logout button"],
    },
    Cue {
        name: "rejection", reason: "The user opens by saying that Claude got it wrong",
        role: Role::Main, form: Form::Any, weight: 2,
        phrases: &["^no,", "^no$", "^no -", "^nope", "^wrong", "that's wrong", "that's not", "not like that", "^revert", "^undo", "^아니,", "^아니야", "^아니요", "^아니$", "^아냐", "틀렸", "^不对", "^不是", "^错了", "^いや", "^違う", "^違います", "そうじゃな"],
        matches: &["No, the other one", "不对，是另一个", "違う、そっちじゃない"],
        rejects: &["No worries, go on", "No problem"],
    },
    Cue {
        name: WAY_OF_WORKING, reason: "Tools and process outlast a task",
        role: Role::Modifier, form: Form::Any, weight: 1,
        phrases: &["commit", "commits", "push", "pr", "prs", "branch", "worktree", "merge", "rebase", "test", "tests", "lint", "linter", "ci", "build", "rebuild", "changelog", "comment", "comments", "npm", "pnpm", "yarn", "bun", "pip", "uv", "makefile", "docker", "answer", "reply", "respond", "ask me", "커밋", "푸시", "브랜치", "테스트", "주석", "빌드", "답변", "대답", "문서", "提交", "分支", "测试", "注释", "回答", "回复", "文档", "コミット", "プッシュ", "ブランチ", "ワークツリー", "テスト", "コメント", "答え", "make test", "make build", "formatter", "poetry", "cargo", "gradle", "pytest", "jest", "vitest", "git", "포맷터", "린트", "물어", "話して"],
        matches: &["before each commit", "커밋할 때"],
        rejects: &["the header"],
    },
    Cue {
        name: "standing-matter", reason: "Projects have standing rules about it",
        role: Role::Modifier, form: Form::Any, weight: 1,
        phrases: &["this repo", "this project", "commit message", "commit messages", "co-authored-by", "to main", "on main", "to master", "force push", "force-push", "emoji", "emojis", "이프로젝트", "커밋메시지", "커밋메세지", "main에", "master에", "이모지", "这个项目", "提交信息", "main分支", "主分支", "このプロジェクト", "コミットメッセージ", "mainに", "masterに", "絵文字"],
        matches: &["Don't push to main", "커밋 메시지에 이모지 넣지 마"],
        rejects: &["Don't push"],
    },
    Cue {
        name: "every-time", reason: "The user speaks of a kind of occasion, not of this one",
        role: Role::Modifier, form: Form::Any, weight: 1,
        phrases: &["on every", "after every", "before every", "for every", "every time", "each time", "ever", "anymore", "in general", "until i", "unless i", "without asking", "할때는", "전까지", "허락없이", "마음대로", "的时候", "之前先", "除非", "擅自", "ときは", "時は", "勝手に", "まで", "with each", "할때만", "每次都"],
        matches: &["Don't commit until I say so", "勝手にコミットしないで"],
        rejects: &["Don't commit that"],
    },
    Cue {
        name: "for-now", reason: "The user limits it to this occasion",
        role: Role::Modifier, form: Form::Any, weight: -4,
        phrases: &["for now", "yet$", "yet,", "this time", "this once", "right now", "today", "never mind", "don't worry", "don't know", "don't think", "don't see", "don't have", "don't understand", "일단", "이번에는", "이번엔", "이번만", "지금은", "아직", "우선", "걱정", "暂时", "先不", "先别", "这次", "一旦", "今回", "とりあえず", "まだ", "今は"],
        matches: &["Don't commit yet", "일단 푸시하지 마"],
        rejects: &["Don't commit to main"],
    },
    Cue {
        name: ONE_TASK, reason: "The user says what the program must do, or asks for one piece of work, and not how to work",
        role: Role::Modifier, form: Form::Any, weight: -3,
        phrases: &[
            "the user", "users", "the app", "the page", "this function", "this method", "this field", "this component", "here$", "be shown", "be visible", "be displayed", "be centered", "never return", "always return", "implement", "fix that", "fix it", "translate",
            "사용자가", "유저가", "로그인", "이함수", "이메서드", "이필드", "이컴포넌트", "반환하", "표시되", "표시해", "보이게", "보이도록", "되게", "되도록", "기능", "검증", "구현해", "고쳐줘", "번역해", "시작하자", "작업하자", "안말고", "번말고",
            "用户", "登录", "应用", "这个函数", "这个字段", "这个接口", "显示", "跳转", "启动时", "功能", "实现", "修复", "翻译", "方案",
            "ユーザー", "ログイン", "アプリ", "この関数", "表示", "機能", "実装して", "直して", "翻訳",
        ],
        matches: &["The user should always see it", "로그인할 때마다 갱신하도록 구현해줘", "这个字段一定要显示", "常に表示して"],
        rejects: &["Always ask first", "항상 먼저 물어봐"],
    },
    Cue {
        name: "look-and-feel", reason: "A design tweak is done once it is made",
        role: Role::Modifier, form: Form::Any, weight: -4,
        phrases: &["blue", "red", "green", "grey", "gray", "color", "colour", "button", "icon", "padding", "margin", "font", "modal", "№px", "버튼", "색상", "파란", "빨간", "아이콘", "여백", "화면에", "按钮", "颜色", "蓝色", "红色", "图标", "字体", "页面", "ボタン", "アイコン", "余白", "青", "赤", "画面"],
        matches: &["Use blue, not red", "按钮不要用红色"],
        rejects: &["Use pnpm, not npm"],
    },
    Cue {
        name: "bug-report", reason: "The complaint is about the program, not about Claude",
        role: Role::Modifier, form: Form::Any, weight: -4,
        phrases: &["crashes", "fails", "failing", "doesn't work", "not working", "throws", "returns", "shows", "에러가", "오류가", "에러나", "실패해", "실패하", "실패했", "안돼?", "안되", "안나와", "报错", "崩溃", "失败了", "出错", "不显示", "エラーが", "エラーに", "落ちる", "動かない", "失敗する", "나는데", "뜨는데", "느린데", "원인찾", "帮我看", "很慢", "很久", "遅いので"],
        matches: &["왜 또 에러가 나?", "怎么又报错了"],
        rejects: &["왜 또 npm을 써?"],
    },
];

/// Phrases that hold a cue's words and mean something else, such as "absolute path" and "as usual".
#[rustfmt::skip]
pub const FALSE_FRIENDS: &[&str] = &[
    "next time the", "next time it", "next time a ", "going forward with", "always-", "never seen", "never saw", "never heard", "never got", "never happened",
    "앞으로가기", "앞으로어떻", "앞으로뭐", "앞으로뭘", "앞으로할", "앞으로해야", "앞으로남은", "앞으로의", "앞으로추가될", "앞으로있을", "앞으로진행할", "기억해서", "절대경로", "절대값", "절댓값", "절대좌표",
    "以后的版本", "以后可能", "以后再", "以后也许", "今后可能", "下次再", "记住密码", "往后移", "往后挪",
    "今後の", "いつも通り", "いつもどおり", "いつもの", "いつもありがと", "絶対パス", "非常に", "正常に", "必ずしも",
];

/// Marks of an order, for cues whose words are also used in plain reports.
#[rustfmt::skip]
pub const DIRECTIVE: &[&str] = &[
    "줘", "주세요", "해$", "해둬", "라$", "써$", "돌려$", "올려$", "받아$", "넣어$", "적어$", "지켜$", "만들어$", "면안", "붙여$", "남겨$", "물어봐", "해라", "하자", "하세요", "쓰세요", "해요$", "합시다", "십시오", "지마", "지말", "말고", "것$", "하기$", "야해", "야돼", "야합", "야한", "도록", "금지", "부탁", "바랍", "안돼$", "해,", "하고",
    "要", "别", "別", "请", "請", "用", "必须", "记得", "记住", "記住", "先", "不许", "禁止", "一律", "务必", "都", "写",
    "て$", "てね", "で$", "ください", "下さい", "ように", "こと$", "ないで", "ましょう", "べき", "ほしい", "欲しい", "お願い", "しろ", "せよ",
];

/// What Claude does as it works, and a program does not.
#[rustfmt::skip]
pub const WORK: &[&str] = &[
    "use", "write", "run", "ask", "code", "functions", "files",
    "써", "쓰세", "쓰도록", "쓰지", "사용", "작성", "돌려", "실행해", "붙여", "확인받", "설명해", "말해", "절대…지마", "코드", "작업",
    "使用", "写", "运行", "跑", "问我", "永远不要", "千万", "代码", "改完",
    "使って", "使う", "使わ", "書いて", "書く", "実行して", "付けて", "つけて", "確認を取", "聞いて", "絶対…ないで", "コード", "作業",
];

/// How Claude opens when it has been corrected.
#[rustfmt::skip]
pub const ACKNOWLEDGES: &[&str] = &[
    "you're right", "you are right", "you're absolutely right", "my mistake", "my bad", "my fault", "sorry", "apologies", "i apologize", "i should have", "i shouldn't have", "on my part", "my oversight", "fair point", "^fair", "good catch", "good call", "good point", "^right,", "^right —",
    "죄송", "맞습니다", "맞아요", "제실수", "말씀하신대로", "你说得对", "你说的对", "您说得对", "抱歉", "对不起", "我的错", "我的疏忽", "すみません", "申し訳", "失礼しました", "おっしゃる通り", "おっしゃるとおり", "その通り", "ごめん",
];

/// How Claude says that it will keep to a rule.
#[rustfmt::skip]
pub const PROMISES: &[&str] = &[
    "from now on", "going forward", "i'll remember", "i won't", "^noted", "standing rule", "to memory", "앞으로", "기억하겠", "명심", "以后", "记住了", "今後", "以後", "覚えておき",
];
