"""Runs the real Claude Code against a scripted API, cut off from the network and from the real home."""

from .api import Reply, Request, ask, bash, news, tool
from .host import Host
from .tui import Tui

__all__ = ["Host", "Reply", "Request", "Tui", "ask", "bash", "news", "tool"]
