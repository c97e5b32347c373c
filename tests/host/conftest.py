from collections.abc import Iterator

import pytest

from harness import Host

NPM = """#!/bin/sh
touch npm-ran
echo 'npm error Unsupported URL Type "workspace:": workspace:*' >&2
exit 1
"""


@pytest.fixture
def host() -> Iterator[Host]:
    """A project with the skill `ship`, in which npm fails and pnpm works."""
    host = Host()
    host.write("~/tools/npm", NPM)
    host.write("~/tools/pnpm", "#!/bin/sh\necho Done in 2s\n")
    host.write(".claude/skills/ship/SKILL.md", "---\ndescription: Ships it\n---\nInstall, then ship.\n")
    try:
        yield host
        assert host.read("~/.claude/lessonbook/errors.log") == ""
    finally:
        host.close()
