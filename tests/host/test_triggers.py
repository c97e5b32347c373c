"""Each form of trigger reaches the model, and a stopped call has not run."""

from harness import Host, bash, tool

ADVICE = "Go round the trap"


def lesson(host: Host, *triggers: str) -> None:
    """In a skill that is not used, so that only a trigger can bring it."""
    lines = "".join(f"  - {trigger}\n" for trigger in triggers)
    host.write(".claude/skills/ship/gotchas.md", f"- **Mind the trap**\n  - How to fix: {ADVICE}\n{lines}")


def test_a_pattern_stops_a_script_unless_it_has_the_way_round(host: Host) -> None:
    lesson(host, r"On command: `/\s2>nul\b/`", "Unless: `safely`")
    run = host.headless("Go", [bash("touch safely 2>nul"), bash("touch ran 2>nul"), "Done."])
    assert [ADVICE in told for told in run.told] == [False, False, True]
    assert host.path("safely").exists() and not host.path("ran").exists()


def test_a_files_lesson_comes_with_the_read_or_stops_the_write(host: Host) -> None:
    lesson(host, "On file: `gen/**`")
    host.write("gen/old.txt", "old\n")
    write = tool("Write", file_path=str(host.path("gen/new.txt")), content="new")
    assert ADVICE in host.headless("Write", [write, "Done."]).told[1]
    assert not host.path("gen/new.txt").exists()

    run = host.headless("Read", [tool("Read", file_path=str(host.path("gen/old.txt"))), write, "Done."])
    assert [ADVICE in told for told in run.told] == [False, True, False]
    assert host.read("gen/new.txt") == "new"


def test_a_tool_is_stopped_for_the_agent_and_again_for_its_subagent(host: Host) -> None:
    lesson(host, "On tool: `Wri*`")
    write = tool("Write", file_path=str(host.path("ran")), content="x")
    agent = tool("Agent", description="Write", prompt="Write it", run_in_background=False)
    run = host.headless("Go", [write, agent, write, "Stopped.", "Done."])
    assert ADVICE in run.told[1] and ADVICE in run.told[3]
    assert not host.path("ran").exists()


def test_an_error_is_seen_at_the_end_of_a_long_output_and_in_the_background(host: Host) -> None:
    lesson(host, "On error: `quota … exceeded`")
    host.write("~/tools/job", "#!/bin/sh\nseq 1 30000\necho quota of 5 exceeded\nexit $1\n")
    assert ADVICE in host.headless("Go", [bash("job 0"), "Done."]).told[1]

    tui = host.tui([tool("Bash", command="sleep 3; sh ~/tools/job 1", run_in_background=True), "Started.", "Seen."])
    tui.say("Go")
    tui.wait("Seen.")
    assert ADVICE in tui.api.told()[2]


def test_a_guard_asks_the_user(host: Host) -> None:
    lesson(host, "On command: `touch ran`", "Guard: ask me first")
    assert ADVICE in host.headless("Go", [bash("touch ran"), "Done."]).told[1]
    tui = host.tui([bash("touch ran"), "Finished."])
    tui.say("Go")
    tui.wait("Mind the trap")
    assert not host.path("ran").exists()
    tui.keys("Enter")
    tui.wait("Finished.")
    assert host.path("ran").exists()


def test_a_stop_names_its_lesson_and_comes_again_after_a_rewind(host: Host) -> None:
    lesson(host, "On command: `touch ran`")
    host.write(".claude/skills/deep/SKILL.md", "---\ndescription: Digs\n---\nDig deep.\n")
    host.write(".claude/skills/deep/gotchas.md", "- Shore up the walls\n")
    # The transcript lags a little, and a scripted model takes no time to think.
    tui = host.tui(["Hello.", bash("touch ran"), "First.", bash("sleep 1"), bash("touch ran"), "Second."])
    tui.say("Hi")
    tui.wait("Hello.")
    tui.say("/deep")
    screen = tui.wait("First.")
    assert "Paused for a lesson: Mind the trap" in " ".join(screen.replace("│", "").split())

    tui.say("/rewind")
    tui.keys("Up", "Enter")
    tui.wait("Restore conversation")
    tui.keys("Enter", "C-u")
    tui.say("/deep")
    tui.wait("Second.")
    assert not host.path("ran").exists()
    assert "Shore up the walls" in tui.api.told()[3]
