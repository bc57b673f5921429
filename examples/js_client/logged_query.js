// A NavMeshQuery of npm's recast-navigation that logs its calls for `vicinity audit --calls`.
import { Detour, NavMeshQuery } from "recast-navigation";

const NODES = 2048;
const ROOM = 256; // the package's own size for each buffer

const point = ({ x, y, z }) => [x, y, z];
// The package gives a ref as a signed number, if its top bit is set.
const ref = (number) => String(number >>> 0);
const refs = (numbers) => Array.from(numbers, ref);

function flagsOf(status) {
  const bits = {
    invalid_param: Detour.DT_INVALID_PARAM,
    buffer_too_small: Detour.DT_BUFFER_TOO_SMALL,
    out_of_nodes: Detour.DT_OUT_OF_NODES,
    partial: Detour.DT_PARTIAL_RESULT,
  };
  return Object.keys(bits).filter((name) => status & bits[name]);
}

export class LoggedQuery extends NavMeshQuery {
  // `write` takes each line.
  constructor(navMesh, write) {
    super(navMesh, { maxNodes: NODES });
    this.write = write;
  }

  log(query, question, result, parts) {
    const answer = { flags: flagsOf(result.status), ...(result.success ? parts() : {}) };
    this.write(`${JSON.stringify({ query, ...question, answer })}\n`);
    return result;
  }

  filterOf({ filter = this.defaultFilter }) {
    return { include: filter.includeFlags, exclude: filter.excludeFlags };
  }

  findNearestPoly(centre, options = {}) {
    const result = super.findNearestPoly(centre, options);
    const extents = point(options.halfExtents ?? this.defaultQueryHalfExtents);
    return this.log("nearest", { centre: point(centre), extents, ...this.filterOf(options) }, result, () => ({
      polygon: ref(result.nearestRef),
      position: result.nearestRef ? point(result.nearestPoint) : null,
    }));
  }

  findPath(start, goal, from, to, options = {}) {
    const result = super.findPath(start, goal, from, to, options);
    const costs = Array.from({ length: 64 }, (_, area) => (options.filter ?? this.defaultFilter).getAreaCost(area));
    const question = {
      start: ref(start), goal: ref(goal), centre: point(from), end: point(to), ...this.filterOf(options),
      nodes: NODES, "max-results": options.maxPathPolys ?? ROOM, "area-costs": costs.every((cost) => cost === 1) ? undefined : costs,
    };
    return this.log("path", question, result, () => ({ polygons: refs(result.polys.getHeapView()) }));
  }

  findStraightPath(from, to, corridor, options = {}) {
    const result = super.findStraightPath(from, to, corridor, options);
    const question = {
      centre: point(from), end: point(to), corridor: refs(corridor.getHeapView?.() ?? corridor),
      "max-results": options.maxStraightPathPoints ?? ROOM, crossings: [undefined, "areas", "all", "areas"][options.straightPathOptions],
    };
    return this.log("straight", question, result, () => ({
      points: Array.from({ length: result.straightPathCount }, (_, i) => ({
        position: [0, 1, 2].map((axis) => result.straightPath.get(3 * i + axis)),
        kind: { 1: "start", 2: "end", 4: "connection" }[result.straightPathFlags.get(i)] ?? "inner",
        polygon: ref(result.straightPathRefs.get(i)),
      })),
    }));
  }

  moveAlongSurface(start, from, to, options = {}) {
    const result = super.moveAlongSurface(start, from, to, options);
    const question = {
      start: ref(start), centre: point(from), end: point(to), ...this.filterOf(options), "max-results": options.maxVisitedSize ?? ROOM,
    };
    return this.log("move", question, result, () => ({ position: point(result.resultPosition), polygons: refs(result.visited) }));
  }

  getPolyHeight(polygon, centre) {
    const result = super.getPolyHeight(polygon, centre);
    return this.log("height", { start: ref(polygon), centre: point(centre) }, result, () => ({ height: result.height }));
  }
}
