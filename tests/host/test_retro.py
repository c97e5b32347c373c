"""/retro in the terminal UI."""

import re

from harness import Host, Reply, Request, ask, bash


def test_retro_goes_through_save_skip_and_end(host: Host) -> None:
    missing = [step for name in ("aa", "bb") for step in (bash(f"{name} {name}.txt"), bash(f"pnpm {name}.txt"))]
    host.headless("Work", [bash("npm install"), bash("pnpm install"), *missing, "Done."])
    titles = iter(["Prefer the wrapper", "Check the lockfile", "Mind the path"])

    def propose(_: Request) -> Reply:
        ids, title = re.findall(r"\d\. id (\w+)", tui.api.told()[0]), next(titles)
        assert len(ids) == 3
        fields = f"title: {title}\nsymptom: It stops\nfix: {title} now\nprevention: Read the log"
        return ask(f"[lessonbook gotcha {ids[len(tui.api.requests) - 1]}]\n{fields}")

    tui = host.tui([propose, propose, propose, "One lesson was saved."])
    assert "3 strong findings wait for /retro" in tui.wait("/retro")
    tui.say("/retro")
    for title, keys in [("Prefer the wrapper", []), ("Check the lockfile", ["Down"]), ("Mind the path", ["Down"] * 3)]:
        assert "4. End" in tui.wait(f"**{title}**")
        tui.keys(*keys, "Enter")
    tui.wait("One lesson was saved.")

    told = tui.api.told()
    assert "# Retrospective" in told[0] and "Saved" in told[1] and "Skipped" in told[2] and "has ended" in told[3]
    assert [lesson["title"] for lesson in host.rows("list")] == ["Prefer the wrapper"]
    assert len(host.rows("inbox")) == 2
