//! Which skill a new lesson goes to.

use crate::Book;
use anyhow::{Result, bail};
use lessonbook_core::event::Skill;
use lessonbook_detect::{Cause, Finding};
use lessonbook_format::{Draft, Scope};
use lessonbook_store::{Places, SkillFolder, skills};
use lessonbook_text::one_line;

/// A skill gave a command if its text has the command's first words. The rest are its arguments.
const WORDS_OF_A_COMMAND: usize = 3;

pub struct Destinations {
    pub likeliest: SkillFolder,
    pub other: SkillFolder,
}

/// Where a finding's lesson goes by its cause. Whether it concerns the active skill is for the
/// agent to say, unless that skill's own text gave the command.
pub fn of_finding(book: &Book, finding: &Finding) -> Destinations {
    let places = &book.places;
    let project = SkillFolder::catch_all(Scope::Project);
    let general = SkillFolder::catch_all(Scope::User);
    let active = finding.skill.as_ref().and_then(|it| of_skill(book, it));
    let (usual, unusual) = match finding.cause {
        Cause::Machine => (general, project),
        Cause::Work | Cause::Repository => (project, general),
    };
    let (likeliest, other) = match active {
        Some(skill) if skill_gave_command(places, &skill, finding) => (skill, usual),
        active => (usual, active.unwrap_or(unusual)),
    };
    Destinations { likeliest, other }
}

/// Our own skills do no work of the user's, so nothing is filed under them.
pub fn of_skill(book: &Book, skill: &Skill) -> Option<SkillFolder> {
    let places = &book.places;
    let folder = skills::find(places, &skill.name);
    folder.filter(|_| book.host.our_skill(places, &skill.name).is_none())
}

/// The skill that a draft names, if it names one.
pub fn named_by(places: &Places, draft: &Draft) -> Result<Option<SkillFolder>> {
    let Some(name) = draft.get("skill") else {
        return Ok(draft.scope().map(SkillFolder::catch_all));
    };
    // Only the name of a package's skill, such as `apps/web:deploy`, holds a path.
    let known = skills::find(places, name);
    if SkillFolder::new(Scope::Project, name).is_none() && known.is_none() {
        bail!("`{name}` is not a skill's name; give the name alone, without a path");
    }
    let skill = match draft.scope() {
        Some(scope) if !name.contains(':') => SkillFolder::new(scope, name),
        _ => {
            let catch_alls = [Scope::Project, Scope::User].map(SkillFolder::catch_all);
            let catch_all = catch_alls.into_iter().find(|skill| skill.name() == name);
            catch_all.or(known)
        }
    };
    if skill.is_none() {
        bail!(
            "there is no skill `{name}` here; check the name, or give the scope \
             (project, local or user) to make its folder"
        );
    }
    Ok(skill)
}

/// Whether the text of the finding's skill, whose folder this is, has the command that failed.
fn skill_gave_command(places: &Places, folder: &SkillFolder, finding: &Finding) -> bool {
    let (Some(skill), Some(command)) = (&finding.skill, &finding.command) else {
        return false;
    };
    let file = skills::file(places, folder);
    let file = file.or_else(|| Some(skill.dir.as_ref()?.join(skills::SKILL_FILE)));
    let text = file.and_then(|file| places.read(&file).ok()?);
    let text = one_line(&text.unwrap_or_default()).replace(['\'', '"'], "");
    let command = command.replace('\'', "");
    let words: Vec<&str> = command.split(' ').take(WORDS_OF_A_COMMAND).collect();
    text.contains(&words.join(" "))
}
