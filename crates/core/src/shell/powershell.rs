//! Respells PowerShell far enough for the bash grammar to find its commands.

pub fn as_posix(script: &str) -> String {
    let mut text = script.replace("\r\n", "\n");
    for (open, close) in [("@'\n", "\n'@"), ("@\"\n", "\n\"@")] {
        while let Some(start) = text.find(open) {
            let end = text[start..]
                .find(close)
                .map_or(text.len(), |at| start + at + close.len());
            text.replace_range(start..end, "text");
        }
    }
    let text = text
        .replace("`\n", " ")
        .replace('`', "")
        .replace('\\', "/")
        .replace("2>$null", "2>/dev/null");
    // The call operator `&` is not a background job.
    let text = format!("\n{text}")
        .replace("\n& ", "\n")
        .replace("; & ", "; ")
        .replace("&& & ", "&& ");
    text.replace(['(', ')'], " ")
}
