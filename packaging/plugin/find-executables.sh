# shellcheck shell=sh
# Every hook call reads this file, so it starts no process.

# Sets `folder` to the one with Lessonbook's executables. Its argument is the plugin's own folder.
# `lessonbook doctor` looks in the same places.
find_executables() {
  for folder in "$1"/node_modules/lessonbook-*/bin; do
    holds_all && return
  done

  noted=${CLAUDE_CONFIG_DIR:-${HOME:-}/.claude}/lessonbook/executables-folder
  [ -r "$noted" ] && IFS= read -r folder <"$noted" && holds_all && return

  rest=${PATH:-}:
  while [ -n "$rest" ]; do
    folder=${rest%%:*}
    rest=${rest#*:}
    # A relative entry would run a program from the repository.
    case $folder in /*) holds_all && return ;; esac
  done
  return 1
}

# One name alone could be npm's launcher, this plugin's own script, or a hook of the user's.
holds_all() {
  for name in lessonbook gotchas-collector knowledge-collector memory-health-check; do
    [ -x "$folder/$name" ] || return 1
  done
}
