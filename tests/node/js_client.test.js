// The example logs the calls of npm's recast-navigation, and the command judges them.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

const level = `${process.env.SAMPLES}/town.navmesh`;
const audit = () => spawnSync(process.env.VICINITY, ["audit", level, "--calls", "log", "--accept", "known", "--json"]);

test("only known causes spoil its answers, until one is altered", () => {
  execFileSync(process.execPath, ["walk.js", level, "log"]);
  const sound = audit();
  const report = JSON.parse(sound.stdout);
  const lines = readFileSync("log", "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.equal(sound.status, 0);
  assert.equal(report.queries, lines.length);
  assert.deepEqual(report.unchecked, []);
  assert.deepEqual(Object.keys(report.by_query), ["move", "height", "straight", "nearest", "path"]);
  assert.ok(report.findings.some(({ cause }) => cause === "rim-refused"));

  const altered = lines.findIndex(({ query }) => query === "move");
  lines[altered].answer.position[0] += 0.5;
  writeFileSync("log", lines.map((line) => JSON.stringify(line)).join("\n"));
  const broken = audit();
  assert.equal(broken.status, 1);
  assert.deepEqual(JSON.parse(broken.stdout).findings.find(({ accepted }) => !accepted).lines, [altered + 1]);
});
