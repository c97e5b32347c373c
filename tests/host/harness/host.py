"""A throwaway home and project, in which Lessonbook is installed as a user would install it."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .api import Json, ScriptedApi, Step
from .tui import Tui

DUMMY_KEY = "sk-ant-dummy-key-for-the-local-mock"
NOBODY = 65534
PROGRAMS = ["lessonbook", "gotchas-collector", "knowledge-collector", "memory-health-check"]
QUIET = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
]


@dataclass
class Headless:
    """What a `claude -p` run printed, and what was new to the model in each request."""

    result: str
    told: list[str]


class Host:
    """Paths are `~/…`, or else from the project."""

    def __init__(self) -> None:
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise RuntimeError("this is not a loopback-only network namespace; use tests/host/run")
        self._claude = os.environ["CLAUDE_BIN"]
        self._root = Path(tempfile.mkdtemp(prefix="lb"))
        self._tuis: list[Tui] = []
        self.home = self._root / "home"
        self.project = self.home / "project"
        # The space shows that no shell splits the registered paths.
        self.bin = self.home / "my bin"
        for folder in (self.project, self.bin, self._root / "tmp"):
            folder.mkdir(parents=True)
        self._env = {
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "PATH": f"{self.home}/tools:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
            **dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"], str(self._root / "tmp")),
            **dict.fromkeys(QUIET, "1"),
        }
        first_run = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        self.write("~/.claude/.claude.json", json.dumps(first_run))
        permissions = {"defaultMode": "acceptEdits", "allow": ["Bash", "Skill", "Agent"]}
        self.write("~/.claude/settings.json", json.dumps({"permissions": permissions}))
        self.run("git", "init", "-q")

    def install(self) -> None:
        for program in PROGRAMS:
            shutil.copy(Path(os.environ["LESSONBOOK_BIN"]) / program, self.bin)
        self.lessonbook("install")

    def close(self) -> None:
        for tui in self._tuis:
            tui.close()
            tui.api.close()
        shutil.rmtree(self._root, ignore_errors=True)

    def path(self, path: str) -> Path:
        return self.home / path[2:] if path.startswith("~/") else self.project / path

    def write(self, path: str, text: str) -> None:
        """A script is made executable."""
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_text(text)
        self.path(path).chmod(0o755 if text.startswith("#!") else 0o644)

    def read(self, path: str) -> str:
        return self.path(path).read_text() if self.path(path).exists() else ""

    def settings(self) -> Json:
        return dict(json.loads(self.read("~/.claude/settings.json")))

    def set_settings(self, **changed: object) -> None:
        self.write("~/.claude/settings.json", json.dumps({**self.settings(), **changed}))

    def run(self, *argv: str, cwd: str = ".", api: ScriptedApi | None = None) -> subprocess.CompletedProcess[str]:
        """With nothing of the caller's environment. Under root, as `nobody`."""
        identity: dict[str, Any] = {}
        if os.geteuid() == 0:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self._root], capture_output=True)
            identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        env = {**self._env, **({"ANTHROPIC_BASE_URL": api.url} if api else {})}
        return subprocess.run(
            argv, env=env, cwd=self.path(cwd), input="", capture_output=True, text=True, timeout=180, **identity
        )

    def lessonbook(self, *args: str, cwd: str = ".") -> str:
        done = self.run(str(self.bin / "lessonbook"), *args, cwd=cwd)
        if done.returncode != 0:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def rows(self, command: str, cwd: str = ".") -> list[Json]:
        return [json.loads(line) for line in self.lessonbook(command, "--json", cwd=cwd).splitlines()]

    def headless(self, prompt: str, script: list[Step], *args: str, cwd: str = ".") -> Headless:
        api = ScriptedApi(script)
        try:
            done = self.run(self._claude, "-p", prompt, *args, cwd=cwd, api=api)
        finally:
            api.close()
        if done.returncode != 0:
            raise RuntimeError(done.stdout + done.stderr)
        return Headless(done.stdout.strip(), api.told())

    def tui(self, script: list[Step]) -> Tui:
        api = ScriptedApi(script)
        tui = Tui(partial(self.run, api=api), str(self._root / f"tmux{len(self._tuis)}"), api)
        self._tuis.append(tui)
        tui.start([self._claude])
        return tui
