//! Triggers: whether they are sound, and whether they fit what happened in a session.

mod faults;
mod trial;

pub use faults::{Fault, faults, require_sound};
pub use trial::{try_on_session, with_derived};

use crate::store::Places;
use lessonbook_core::detect::Failure;
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_core::lesson::comparable;
use lessonbook_core::shell::{Dialect, Script};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// In bytes. Tools print their errors last, and a summary may follow them.
const END_OF_AN_OUTPUT: u64 = 64 * 1024;

/// A trigger gives its paths from the project's root or from `~`, so both forms are matched.
fn script_of(places: &Places, text: &str, dialect: Dialect) -> Script {
    let mut script = Script::new(text, dialect);
    script.add_form(&places.portable(text), dialect);
    script
}

/// Whether error text in a result would be an error. In a file that is shown, it is only content.
fn can_show_an_error(run: &ToolRun) -> bool {
    match run.tool {
        _ if run.outcome == Outcome::Failed => true,
        Tool::Shell { .. } => !Failure::is_only_a_view(run),
        Tool::Mcp { .. } => true,
        _ => false,
    }
}

/// A result's output as printed and with portable paths, both `comparable`.
fn outputs_of(places: &Places, run: &ToolRun) -> [String; 2] {
    let output = whole_output(run);
    [comparable(&output), comparable(&places.portable(&output))]
}

/// With the end of an output that the host moved to a file.
fn whole_output(run: &ToolRun) -> Cow<'_, str> {
    match run
        .full_output
        .as_deref()
        .and_then(|path| end_of(path).ok())
    {
        Some(end) => Cow::Owned(format!("{}\n{end}", run.output)),
        None => Cow::Borrowed(&run.output),
    }
}

fn end_of(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(
        metadata.len().saturating_sub(END_OF_AN_OUTPUT),
    ))?;
    let mut bytes = Vec::new();
    file.take(END_OF_AN_OUTPUT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
