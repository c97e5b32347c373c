#!/usr/bin/env node
// Runs `lessonbook` from the package for this platform. Hooks never come through here, as
// `lessonbook install` registers a copy of the executables.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const platform = `${process.platform}-${process.arch}`;

const ran = spawnSync(findExecutable(), process.argv.slice(2), { stdio: "inherit" });
if (ran.error) {
  fail(`cannot start the executable: ${ran.error.message}`);
}
if (ran.signal) {
  process.kill(process.pid, ran.signal);
}
process.exitCode = ran.status ?? 1;

/** @returns {string} */
function findExecutable() {
  const name = `lessonbook-${platform}`;
  /** @type {{optionalDependencies: Record<string, string>}} */
  const manifest = require("./package.json");
  if (!(name in manifest.optionalDependencies)) {
    fail(`there is no ready-made build for ${platform}; build it with cargo, as the README says`);
  }
  try {
    return require.resolve(`${name}/bin/lessonbook${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${name}, which holds the executables, is not installed. npm leaves it out ` +
        "under --omit=optional, or when it cannot fetch it. Install again with --include=optional",
    );
  }
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`lessonbook: ${message}`);
  process.exit(1);
}
