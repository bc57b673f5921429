// node walk.js LEVEL LOG: walks 40 characters to random places, and logs every call.
import { openSync, readFileSync, writeSync } from "node:fs";
import { importNavMesh, init, setRandomSeed } from "recast-navigation";
import { LoggedQuery } from "./logged_query.js";

const [level, logFile] = process.argv.slice(2);
if (!logFile) {
  console.error("Usage: node walk.js LEVEL LOG, where LEVEL is a set of tiles as RecastDemo saves it");
  process.exit(2);
}
await init();
setRandomSeed(1);
const log = openSync(logFile, "a");
const query = new LoggedQuery(importNavMesh(readFileSync(level)).navMesh, (line) => writeSync(log, line));

for (let character = 0; character < 40; ++character) {
  let at = query.findRandomPoint().randomPoint;
  const goal = query.findRandomPoint().randomPoint;
  let polygon = query.findNearestPoly(at).nearestRef;
  const { polys } = query.findPath(polygon, query.findNearestPoly(goal).nearestRef, at, goal);
  const line = query.findStraightPath(at, goal, polys);
  for (let i = 1; i < line.straightPathCount; ++i) {
    const [x, y, z] = [0, 1, 2].map((axis) => line.straightPath.get(3 * i + axis));
    for (let steps = Math.ceil(Math.hypot(x - at.x, z - at.z)); steps > 0; --steps) {
      const moved = query.moveAlongSurface(polygon, at, { x: at.x + (x - at.x) / steps, y, z: at.z + (z - at.z) / steps });
      polygon = moved.visited.at(-1);
      const ground = query.getPolyHeight(polygon, moved.resultPosition);
      at = { ...moved.resultPosition, y: ground.success ? ground.height : at.y };
    }
  }
  for (const array of [polys, line.straightPath, line.straightPathFlags, line.straightPathRefs]) array.destroy();
}
