//! The skills that Claude Code would load.

use super::DOT_CLAUDE;
use lessonbook_book::SkillFolder;
use lessonbook_book::lessons::SKILL_FILE;
use lessonbook_book::store::Places;
use lessonbook_core::lesson::Scope;
use std::path::{Path, PathBuf};

/// A skill's `name:` is in its front matter, which is short.
const LINES_OF_FRONT_MATTER: usize = 20;

pub fn folders(places: &Places) -> Vec<(SkillFolder, PathBuf)> {
    let personal = places.config.join("skills");
    let mut parents = Vec::new();
    for top in places.project.tops() {
        // In the home directory, the project's skills are the personal ones.
        if skills_in(top) != personal {
            parents.push((Scope::Project, skills_in(top)));
        }
    }
    parents.push((Scope::User, personal));

    let mut folders = Vec::new();
    for (scope, parent) in parents {
        for entry in parent.read_dir().into_iter().flatten().flatten() {
            let skill = entry
                .file_name()
                .to_str()
                .and_then(|name| SkillFolder::new(scope, name));
            folders.extend(skill.map(|skill| (skill, entry.path())));
        }
    }
    folders
}

pub fn path_for_lessons(places: &Places, skill: &SkillFolder) -> PathBuf {
    match skill.scope() {
        Scope::User => places.config.join("skills").join(skill.name()),
        Scope::Project => skills_in(&places.project.main).join(skill.name()),
    }
}

pub fn file(places: &Places, skill: &SkillFolder) -> Option<PathBuf> {
    let mut files = paths_of(places, skill)
        .into_iter()
        .map(|folder| folder.join(SKILL_FILE));
    files.find(|file| file.exists())
}

pub fn find(places: &Places, name: &str) -> Option<SkillFolder> {
    let personal = SkillFolder::new(Scope::User, name)?;
    let project = SkillFolder::new(Scope::Project, name)?;
    if let Some((group, command)) = name.split_once(':') {
        // A command in a subfolder is spelt like a plugin's skill.
        return (!is_command(places, group, command)).then_some(personal);
    }
    // A personal skill wins, but a folder of lessons alone hides no skill.
    for skill in [&personal, &project] {
        if file(places, skill).is_some() {
            return Some(skill.clone());
        }
    }
    for skill in [project, personal] {
        if paths_of(places, &skill).iter().any(|path| path.is_dir()) {
            return Some(skill);
        }
    }
    let mut all = lessonbook_book::lessons::skills(places).into_iter();
    all.find(|skill| skill.is_plugin_skill_named(name) || declares_name(places, skill, name))
}

fn is_command(places: &Places, group: &str, command: &str) -> bool {
    let file = format!("commands/{group}/{}.md", command.replace(':', "/"));
    let tops = [places.config.clone(), places.project.root.join(DOT_CLAUDE)];
    tops.iter().any(|top| top.join(&file).exists())
}

fn declares_name(places: &Places, skill: &SkillFolder, name: &str) -> bool {
    let text = file(places, skill).and_then(|file| places.read(&file).ok()?);
    text.unwrap_or_default()
        .lines()
        .take(LINES_OF_FRONT_MATTER)
        .filter_map(|line| line.strip_prefix("name:"))
        .any(|declared| declared.trim().trim_matches(['"', '\'']) == name)
}

/// The folders in which a skill's files may be, this checkout's first.
fn paths_of(places: &Places, skill: &SkillFolder) -> Vec<PathBuf> {
    let mut paths = vec![path_for_lessons(places, skill)];
    if skill.scope() == Scope::Project {
        paths.insert(0, skills_in(&places.project.root).join(skill.name()));
    }
    paths
}

fn skills_in(top: &Path) -> PathBuf {
    top.join(DOT_CLAUDE).join("skills")
}
