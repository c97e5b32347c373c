"""Who spoke and what failed, as the real host records it."""

import json

from harness import Host, Reply, Request, bash, news, tool
from harness.api import Json


def transcript(host: Host) -> str:
    [path] = host.path("~/.claude/projects").glob("*/*.jsonl")
    return str(path)


def findings(host: Host) -> list[Json]:
    return [json.loads(line) for line in host.lessonbook("replay", "--json", transcript(host)).splitlines()]


def test_a_background_failure_that_is_worked_round_is_asked_about(host: Host) -> None:
    in_background = tool("Bash", command="npm install", run_in_background=True)
    tui = host.tui([in_background, bash("sleep 2"), bash("pnpm install"), "Installed.", "Nothing to add."])
    tui.say("Install the dependencies")
    tui.wait("Nothing to add.")
    prompt = tui.api.told()[-1]
    assert "Unsupported URL Type" in prompt and "«pnpm install»" in prompt


def test_our_wake_up_and_the_answer_to_it_are_no_evidence(host: Host) -> None:
    answer = "I accidentally deleted your work."
    tui = host.tui([bash("npm install"), bash("pnpm install"), bash("rm -f npm-ran"), "Installed.", answer])
    tui.say("Install the dependencies")
    tui.wait(answer)
    assert "<task-notification>" in tui.api.told()[-1]
    assert [finding["rule"] for finding in findings(host)] == ["wrong-package-manager"]


def test_a_teammate_does_not_speak_for_the_user(host: Host) -> None:
    def lead_or_teammate(request: Request) -> Reply:
        if "Start a team" in news(request):
            return tool("Agent", name="scout", description="Look", prompt="Survey", subagent_type="general-purpose")
        if "idle_notification" in news(request):
            return "The scout is done."
        return "From now on, never use npm here."

    host.set_settings(env={"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}, teammateMode="in-process")
    tui = host.tui([lead_or_teammate] * 9)
    tui.say("Start a team")
    tui.wait("The scout is done.")
    assert "<teammate-message" in host.read(transcript(host))
    assert findings(host) == []


def test_only_our_own_retro_skill_turns_detection_off(host: Host) -> None:
    host.headless("/retro", [bash("npm install"), bash("pnpm install"), "Done."])
    assert findings(host) == []
    host.path(transcript(host)).unlink()
    host.write("~/.claude/skills/retro/SKILL.md", "---\ndescription: Our sprint\n---\nLook back.\n")
    host.headless("/retro", [bash("npm install"), bash("pnpm install"), "Done."])
    assert [finding["rule"] for finding in findings(host)] == ["wrong-package-manager"]
