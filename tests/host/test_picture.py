"""The story that the README's picture tells. scripts/picture keeps the drawing."""

import os
from pathlib import Path

from harness import Host, ask, bash
from harness.picture import Panel, draw

DRAFT = """[lessonbook gotcha]
title: Install with pnpm, not npm
symptom: npm install stops with Unsupported URL Type
fix: Run pnpm install
prevention: Look for pnpm-lock.yaml before installing
on-command: `npm install`"""


def test_a_lesson_is_saved_and_the_repeat_is_stopped(host: Host) -> None:
    today = host.tui([bash("npm install"), bash("pnpm install"), ["Installed with pnpm.", ask(DRAFT)], "All set."])
    today.say("Install the dependencies")
    dialog = today.wait("3. Never")
    today.keys("Enter")
    today.wait("All set.")

    host.path("npm-ran").unlink()
    later = host.tui([bash("npm install zod"), bash("pnpm add zod"), "Added zod with pnpm."])
    later.say("Add zod")
    stop = later.wait("Added zod with pnpm.")
    assert not host.path("npm-ran").exists()

    picture = draw(
        [
            Panel.cut("Claude gets past a trap, and proposes a lesson", dialog, "Ask · Lesson", "3. Never"),
            Panel.cut("In a later session, the repeat is stopped before it runs", stop, "Add zod", "Added zod"),
        ]
    )
    assert picture.count("Install with pnpm, not npm") >= 2 and str(host.home) not in picture
    if path := os.environ.get("LESSONBOOK_PICTURE"):
        Path(path).write_text(picture)
