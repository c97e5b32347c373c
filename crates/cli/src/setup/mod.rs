//! `install` and `uninstall`.

mod block;
mod commands;
pub mod ownership;
mod receipts;

use crate::args::SetupOptions;
use crate::life_cycle::{NOTHING_CHANGED, begin};
use crate::output::{self, say};
use anyhow::{Context, Result};
use block::Block;
use lessonbook_book::Book;
use lessonbook_hooks::retro::SKILL_MARK;
use lessonbook_host::settings::{CLI_PROGRAM, Settings};
use lessonbook_store::{Change, Changes};
use ownership::our_hooks;
use receipts::Versions;
use std::path::{Path, PathBuf};

const SKILLS: [(&str, &str); 2] = [
    (
        lessonbook_hooks::retro::SKILL,
        include_str!("../../skills/retro.md"),
    ),
    (
        lessonbook_hooks::guardrails::SKILL,
        include_str!("../../skills/guardrails-loop.md"),
    ),
];
const INSTRUCTIONS: &str = include_str!("../../skills/claude-md-block.md");
const NEXT_STEPS: &str = "Start a new Claude Code session to use Lessonbook. \
    Next, `lessonbook mine` finds lessons in your past sessions.";
const MARKDOWN_BLOCK: Block = Block {
    start: "<!-- lessonbook:start -->",
    end: "<!-- lessonbook:end -->",
};
const EXCLUDE_BLOCK: Block = Block {
    start: "# lessonbook:start",
    end: "# lessonbook:end",
};

/// A file of the user's in which we have a part.
#[derive(Clone, Copy)]
enum Shared {
    Settings,
    Instructions,
    /// Keeps a project's set-up, which names this machine's paths, out of its commits.
    GitExclude,
}

struct Site<'a> {
    book: &'a Book,
    files: Vec<(Shared, PathBuf)>,
    skills: PathBuf,
}

impl<'a> Site<'a> {
    fn new(book: &'a Book, options: &SetupOptions) -> Self {
        if options.project {
            Self::of_project(book)
        } else {
            Self::of_user(book)
        }
    }

    fn of_user(book: &'a Book) -> Self {
        let config = &book.places.config;
        Self {
            book,
            files: vec![
                (Shared::Settings, config.join("settings.json")),
                (Shared::Instructions, config.join("CLAUDE.md")),
            ],
            skills: book.places.user_skills(),
        }
    }

    fn of_project(book: &'a Book) -> Self {
        let project = &book.places.project;
        let mut files = vec![
            (
                Shared::Settings,
                project.root.join(".claude/settings.local.json"),
            ),
            (Shared::Instructions, project.root.join("CLAUDE.local.md")),
        ];
        files.extend(
            project
                .git_folder()
                .map(|git| (Shared::GitExclude, git.join("info/exclude"))),
        );
        Self {
            book,
            files,
            skills: project.root.join(".claude/skills"),
        }
    }

    fn skill_file(&self, name: &str) -> PathBuf {
        self.skills.join(name).join("SKILL.md")
    }

    /// A personal skill would hide a project's, so ours is never put beside one of the user's.
    fn users_own_skill(&self, name: &str) -> Option<PathBuf> {
        let places = &self.book.places;
        let tops = [places.config.clone(), places.project.root.join(".claude")];
        let mut rivals = tops.iter().flat_map(|top| {
            [
                top.join("skills").join(name).join("SKILL.md"),
                top.join("commands").join(format!("{name}.md")),
            ]
        });
        rivals.find(|path| path.symlink_metadata().is_ok() && !self.is_our_skill(path))
    }

    fn is_our_skill(&self, path: &Path) -> bool {
        let text = self.book.places.read(path).ok().flatten();
        text.is_some_and(|text| text.contains(SKILL_MARK))
    }

    fn with_ours(&self, shared: Shared, path: &Path, text: &str, folder: &Path) -> Result<String> {
        match shared {
            Shared::Settings => {
                let settings = Settings::parse(text)?;
                let ours = our_hooks(&settings, &self.book.places);
                Ok(
                    settings
                        .with_hooks(&ours, &|program| commands::command_for(folder, program))?,
                )
            }
            Shared::Instructions => {
                let is_first = self.book.places.is_in_project(path)
                    && (text.is_empty() || text.contains(MARKDOWN_BLOCK.start));
                let opening = if is_first {
                    self.book.new_claude_md()
                } else {
                    ""
                };
                MARKDOWN_BLOCK.put(text, &format!("{opening}{INSTRUCTIONS}"))
            }
            Shared::GitExclude => {
                let skills = SKILLS
                    .iter()
                    .filter(|(name, _)| self.users_own_skill(name).is_none())
                    .map(|(name, _)| format!("/.claude/skills/{name}/SKILL.md\n"));
                EXCLUDE_BLOCK.put(
                    text,
                    &format!(
                        "/.claude/settings.local.json\n/CLAUDE.local.md\n{}",
                        skills.collect::<String>()
                    ),
                )
            }
        }
    }

    /// The file without our part. `None` if there was no file before.
    fn without_ours(
        &self,
        shared: Shared,
        path: &Path,
        text: Option<&str>,
    ) -> Result<Option<String>> {
        let Some(text) = text else { return Ok(None) };
        if let Some(original) = receipts::original(&self.book.places, path, text) {
            return Ok(original);
        }
        Ok(Some(match shared {
            Shared::Settings if text.trim().is_empty() => text.to_owned(),
            Shared::Settings => {
                let settings = Settings::parse(text)?;
                let ours = our_hooks(&settings, &self.book.places);
                settings.without_hooks(&ours)
            }
            Shared::Instructions => MARKDOWN_BLOCK.take_out(text)?,
            Shared::GitExclude => EXCLUDE_BLOCK.take_out(text)?,
        }))
    }
}

fn left_alone(path: &Path) -> impl Fn() -> String {
    move || format!("nothing was changed, because of {}", path.display())
}

pub fn install(book: &Book, options: &SetupOptions) -> Result<()> {
    let site = Site::new(book, options);
    let folder = commands::installed_folder()?;
    let mut changes = begin(book, options.mode)?;
    let mut changed = Vec::new();
    for (shared, path) in &site.files {
        let found = changes.read(path)?;
        let installed = site
            .with_ours(*shared, path, found.as_deref().unwrap_or_default(), &folder)
            .with_context(left_alone(path))?;
        if found.as_ref() != Some(&installed) {
            changes.write(path, installed.clone())?;
            changed.push(Versions {
                path,
                without_ours: site.without_ours(*shared, path, found.as_deref())?,
                found,
                installed,
            });
        }
    }
    let mut notes = Vec::new();
    for (name, template) in SKILLS {
        match site.users_own_skill(name) {
            Some(own) => notes.push(format!(
                "/{name} was not installed: {} is your own.",
                book.places.show(&own)
            )),
            None => changes.write(
                &site.skill_file(name),
                template
                    .replace("{MARK}", SKILL_MARK)
                    .replace("{LESSONBOOK}", &commands::quoted_path(&folder, CLI_PROGRAM)),
            )?,
        }
    }
    if !options.mode.dry_run {
        for file in &changed {
            receipts::keep(&book.places, file)?;
        }
    }
    notes.push(NEXT_STEPS.to_owned());
    finish(
        book,
        changes,
        options,
        "Lessonbook is installed already.",
        &notes,
    )
}

pub fn uninstall(book: &Book, options: &SetupOptions) -> Result<()> {
    let site = Site::new(book, options);
    let mut changes = begin(book, options.mode)?;
    for (shared, path) in &site.files {
        match site
            .without_ours(*shared, path, changes.read(path)?.as_deref())
            .with_context(left_alone(path))?
        {
            Some(text) => changes.write(path, text)?,
            None => changes.remove(path)?,
        }
    }
    for path in SKILLS.map(|(name, _)| site.skill_file(name)) {
        if site.is_our_skill(&path) {
            changes.remove(&path)?;
        }
    }
    let note = format!(
        "Your lessons stay. So does Lessonbook's state, in {}, which you can delete.",
        book.places.show(book.places.state().path())
    );
    finish(
        book,
        changes,
        options,
        "Lessonbook is not installed there.",
        &[note],
    )
}

fn finish(
    book: &Book,
    changes: Changes,
    options: &SetupOptions,
    if_unchanged: &str,
    notes: &[String],
) -> Result<()> {
    if options.mode.dry_run {
        output::diff(&book.places, &changes);
        say(NOTHING_CHANGED);
        return Ok(());
    }
    let verb = |change: &Change| match (&change.before, &change.after) {
        (None, _) => "Created",
        (_, None) => "Removed",
        _ => "Updated",
    };
    let lines: Vec<String> = changes
        .planned()
        .map(|change| format!("{} {}", verb(change), book.places.show(&change.path)))
        .collect();
    changes.commit_unrecorded()?;
    say(&if lines.is_empty() {
        if_unchanged.to_owned()
    } else {
        lines.join("\n")
    });
    say(&notes.join("\n"));
    Ok(())
}
