//! Where skills and their lessons are, and which skill a name means. Every host shares these
//! folders, which are laid out as Claude Code's are.

mod folder;
pub mod front_matter;
pub mod packages;

pub use folder::SkillFolder;
pub use packages::SkillPlaces;

use crate::{DOT_CLAUDE, Places, disk};
use folder::PLUGIN_SEPARATOR;
use lessonbook_format::Scope;
use std::path::{Path, PathBuf};

/// The file that makes a folder a skill.
pub const SKILL_FILE: &str = "SKILL.md";

/// Every folder that could hold lessons. Where a skill has one in the main checkout and one in
/// this worktree, the main one comes first.
pub fn folders(places: &Places) -> Vec<(SkillFolder, PathBuf)> {
    let paths = parents(places)
        .into_iter()
        .flat_map(|it| disk::list_folder(&it));
    Vec::from_iter(paths.filter_map(|path| Some((at(places, &path)?, path))))
}

/// The folders that hold those of skills.
pub fn parents(places: &Places) -> Vec<PathBuf> {
    let mut parents = Vec::new();
    for package in packages::all(places) {
        let tops = places.project.tops().into_iter();
        parents.extend(tops.map(|top| skills_in(&top.join(&package))));
    }
    parents.extend(places.skills.added.iter().map(|added| skills_in(added)));
    let personal = personal(places);
    parents.retain(|parent| *parent != personal);
    parents.push(personal);
    parents
}

/// New lessons for an added folder's skill stay in the project, under a name like a plugin's.
fn of_added(added: &Path, name: &str) -> Option<SkillFolder> {
    let label = added.file_name()?.to_str()?.trim_start_matches('.');
    SkillFolder::new(Scope::Project, &format!("{label}:{name}"))
}

/// The skill whose folder this is, or would be.
pub fn at(places: &Places, folder: &Path) -> Option<SkillFolder> {
    let name = folder.file_name()?.to_str()?;
    let parent = folder.parent()?;
    if parent == personal(places) {
        // In the home directory, the project's own lessons stand among the personal skills.
        let projects = SkillFolder::catch_all(Scope::Project);
        if name == projects.name() && parent == skills_in(&places.project.main) {
            return Some(projects);
        }
        return SkillFolder::new(Scope::User, name);
    }
    let owner = parent.parent()?.parent()?;
    if parent != skills_in(owner) {
        return None;
    }
    match packages::name_of(places, owner) {
        Some(package) => SkillFolder::in_package(&package, name),
        None if places.skills.added.contains(&owner.to_owned()) => of_added(owner, name),
        None => None,
    }
}

pub fn path_for_lessons(places: &Places, skill: &SkillFolder) -> PathBuf {
    paths_of(places, skill).swap_remove(0)
}

/// The folders in which a skill's files may be, the one that takes new lessons first.
pub fn paths_of(places: &Places, skill: &SkillFolder) -> Vec<PathBuf> {
    if skill.is_personal() {
        return vec![personal(places).join(skill.own_name())];
    }
    let path_in = |top: &Path| skills_in(&top.join(skill.package())).join(skill.own_name());
    places.project.tops().into_iter().map(path_in).collect()
}

/// A worktree runs its own copy.
pub fn file(places: &Places, skill: &SkillFolder) -> Option<PathBuf> {
    let folders = paths_of(places, skill).into_iter().rev();
    let mut files = folders.map(|folder| folder.join(SKILL_FILE));
    files.find(|file| file.exists())
}

pub fn find(places: &Places, name: &str) -> Option<SkillFolder> {
    let mut added = places.skills.added.iter();
    let in_added = || added.find_map(|folder| in_added_folder(folder, name));
    if let Some(skill) = find_from_the_start(places, name).or_else(in_added) {
        return Some(skill);
    }
    if let Some((group, command)) = name.split_once(':') {
        // A command in a subfolder is spelt like a plugin's skill.
        let plugins = SkillFolder::new(Scope::User, name)?;
        return (!is_command(places, group, command)).then_some(plugins);
    }
    let mut candidates = in_packages(packages::all(places), name);
    let real = candidates
        .iter()
        .find(|it| file(places, it).is_some())
        .cloned();
    // A folder of lessons alone hides no skill, so it comes after all of them.
    candidates.extend(SkillFolder::new(Scope::User, name));
    real.or_else(|| first_with_a_folder(places, candidates))
        .or_else(|| by_another_name(places, name))
}

/// What `name` means whatever has happened in the session: a personal skill, the nearest one
/// above where Claude Code was started, or a package's by its full name, such as `apps/web:deploy`.
pub fn find_from_the_start(places: &Places, name: &str) -> Option<SkillFolder> {
    let above = packages::above_the_start(places);
    let Some((package, own_name)) = name.rsplit_once(':') else {
        let personal = SkillFolder::new(Scope::User, name).into_iter();
        let mut candidates = personal.chain(in_packages(above, name));
        return candidates.find(|skill| file(places, skill).is_some());
    };
    let from = |base: &String| format!("{base}/{package}").trim_matches('/').to_owned();
    let packages = above.iter().map(from).collect();
    first_with_a_folder(places, in_packages(packages, own_name))
}

fn first_with_a_folder(places: &Places, skills: Vec<SkillFolder>) -> Option<SkillFolder> {
    let has_one = |skill: &SkillFolder| paths_of(places, skill).iter().any(|path| path.is_dir());
    skills.into_iter().find(has_one)
}

fn in_packages(packages: Vec<String>, name: &str) -> Vec<SkillFolder> {
    let skill = |package: &String| SkillFolder::in_package(package, name);
    packages.iter().filter_map(skill).collect()
}

/// By its bare name, or by `folder:name`, which it has if another skill has the bare one.
pub fn in_added_folder(added: &Path, name: &str) -> Option<SkillFolder> {
    let own_name = match name.split_once(':') {
        Some((label, own_name)) => added.ends_with(label).then_some(own_name)?,
        None => name,
    };
    let skill = of_added(added, own_name)?;
    let file = skills_in(added).join(own_name).join(SKILL_FILE);
    file.exists().then_some(skill)
}

/// A plugin's skill by its bare name, or any skill by the `name` in its front matter.
fn by_another_name(places: &Places, name: &str) -> Option<SkillFolder> {
    let mut folders = folders(places);
    folders.sort_by_key(|(skill, _)| !skill.is_personal());
    let of_a_plugin = format!("{PLUGIN_SEPARATOR}{name}");
    for (skill, folder) in folders {
        let declared = || front_matter::name(&places.read(&folder.join(SKILL_FILE)).ok()??);
        if skill.name().ends_with(&of_a_plugin) || declared().as_deref() == Some(name) {
            return Some(skill);
        }
    }
    None
}

fn is_command(places: &Places, group: &str, command: &str) -> bool {
    let file = format!("commands/{group}/{}.md", command.replace(':', "/"));
    let mut tops = packages::config_folders(places).into_iter();
    tops.any(|top| top.join(&file).exists())
}

fn skills_in(folder: &Path) -> PathBuf {
    folder.join(DOT_CLAUDE).join("skills")
}

fn personal(places: &Places) -> PathBuf {
    places.config.join("skills")
}

/// Whether an update of a plugin would replace this file.
pub fn belongs_to_a_plugin(places: &Places, file: &Path) -> bool {
    let plugins = places.config.join("plugins").canonicalize();
    plugins.is_ok_and(|plugins| file.canonicalize().is_ok_and(|it| it.starts_with(plugins)))
}
