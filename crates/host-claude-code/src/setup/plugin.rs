//! Lessonbook as a plugin, which registers the hooks in place of a settings file. Its files are in
//! packaging/plugin.

use super::ownership::Command;
use super::registration::HOOK;
use crate::layout::settings::InForce;
use lessonbook_setup::executables::{self, is_same_file};
use lessonbook_setup::hooks_file::shell_command;
use lessonbook_store::{Places, list_folder};
use serde_json::Value;
use std::env;
use std::path::{Path, PathBuf};

/// The rest of the id is the marketplace, which a team may name as it likes.
const START_OF_ID: &str = "lessonbook@";
/// The plugin's script sets it. `CLAUDE_PLUGIN_ROOT` would not do, as a session inherits that when
/// another plugin's hook starts it.
const RUN_BY_PLUGIN: &str = "LESSONBOOK_PLUGIN";

pub struct Plugin {
    pub id: String,
    pub is_for_this_project_only: bool,
    folder: PathBuf,
}

impl Plugin {
    /// One that is enabled here, and installed. Committed settings can enable it, but not install
    /// it.
    pub fn in_force(places: &Places) -> Option<Self> {
        let list = places.config.join("plugins/installed_plugins.json");
        let installed: Value = serde_json::from_str(&places.read_or_empty(&list)).ok()?;
        let settings = InForce::read(places);
        for (id, installations) in installed["plugins"].as_object()? {
            let mut switches = settings.all("enabledPlugins");
            let switch = switches.find_map(|(_, enabled)| enabled.get(id));
            if !id.starts_with(START_OF_ID) || switch != Some(&Value::Bool(true)) {
                continue;
            }
            let here = items(installations).filter(|one| holds_here(one, places));
            if let Some(widest) = here.min_by_key(|one| one["projectPath"].is_string()) {
                return Some(Self {
                    id: id.clone(),
                    is_for_this_project_only: widest["projectPath"].is_string(),
                    folder: widest["installPath"].as_str()?.into(),
                });
            }
        }
        None
    }

    /// The folder that packaging/plugin/find-executables.sh would choose.
    pub fn executables(&self, places: &Places) -> Option<PathBuf> {
        let packages = list_folder(&self.folder.join("node_modules"));
        let on_path = env::var_os("PATH").unwrap_or_default();
        // A folder that `npx` has put there for this run will not be there for the hooks.
        let on_path = env::split_paths(&on_path)
            .filter(|folder| folder.is_absolute() && !executables::is_fleeting(places, folder));
        packages
            .map(|package| package.join("bin"))
            .chain(executables::noted_folder(places))
            .chain(on_path)
            .find(|folder| executables::holds_all(folder))
    }
}

fn holds_here(installation: &Value, places: &Places) -> bool {
    let project = &places.project;
    let mut folders = [&project.start, &project.root, &project.main].into_iter();
    let only_in = installation["projectPath"].as_str().map(Path::new);
    only_in.is_none_or(|only_in| folders.any(|folder| is_same_file(folder, only_in)))
}

/// Whether the plugin runs this hook although `install` has registered it too.
pub fn is_spare_call(places: &Places) -> bool {
    if env::var_os(RUN_BY_PLUGIN).is_none() {
        return false;
    }
    let settings = InForce::read(places);
    let hooks = settings.all("hooks");
    let groups = hooks.flat_map(|(_, hooks)| items(&hooks["PreToolUse"]));
    let handlers = groups.flat_map(|group| items(&group["hooks"]));
    // It goes by the name and the arguments, since reading the file would slow every call.
    handlers
        .filter_map(|handler| Command::of(&shell_command(handler)?, places))
        .any(|command| command.arguments == HOOK && command.executable(places).is_some())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
