// The report's map: every polygon on a canvas, coloured by its share of wrong answers.
(() => {
  "use strict";

  // Darker means worse, so the order survives any colour blindness.
  const UNASKED = { name: "not asked", colour: "#eceff2" };
  const SHADES = [
    { name: "none", colour: "#bfdcef", upTo: 0 },
    { name: "up to 10%", colour: "#fdeaa0", upTo: 0.1 },
    { name: "up to 25%", colour: "#fcc860", upTo: 0.25 },
    { name: "up to 50%", colour: "#f39c35", upTo: 0.5 },
    { name: "up to 75%", colour: "#dc6c1c", upTo: 0.75, edge: "#ffffff99" },
    { name: "over 75%", colour: "#b3400f", upTo: Infinity, edge: "#ffffff99" },
  ];
  const LOWER_FLOOR = { colour: "#f5f6f8", edge: "#dde1e6" };
  const CONNECTION = "#007a59";
  const MISSING = { name: "missing tile", colour: "#7a3e9d" };
  const PLACES_LISTED = 10;
  const GESTURE_MS = 700;
  const ZOOM_STEP = 1.6;
  const SLOW_FRAME_MS = 40;

  const byId = (id) => document.getElementById(id);
  const canvas = byId("map");
  const context = canvas.getContext("2d");
  const tip = byId("tip");
  const choices = ["query", "cause", "floor"].map(byId);
  const [queryChoice, causeChoice, floorChoice] = choices;

  const emptyBox = () => ({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
  const extentOf = (box) => Math.max(box.right - box.left, box.bottom - box.top);
  function grow(box, x, z) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, z);
    box.bottom = Math.max(box.bottom, z);
  }

  const shadeOf = (queries, wrong) => (queries ? SHADES.findIndex(({ upTo }) => wrong / queries <= upTo) : -1);
  const level = emptyBox();

  // A connection has a list of floors. Corners come as x, y and z.
  function readPolygon([ref, floor, asked, met, ...numbers]) {
    const box = emptyBox();
    const corners = [];
    for (let i = 0; i < numbers.length; i += 3) {
      const [x, y, z] = numbers.slice(i, i + 3);
      corners.push({ x, y, z });
      grow(box, x, z);
      grow(level, x, z);
    }
    const faults = met.map(([finding, count, options, x, y, z]) => {
      const [query, cause] = data.findings[finding];
      return { query, cause, count, options, place: { x, y, z } };
    });
    return { ref, floor, asked, faults, corners, box };
  }

  const data = JSON.parse(byId("level").textContent);
  const polygons = data.polygons.map(readPolygon);
  const connections = polygons.filter(({ floor }) => Array.isArray(floor));
  const ground = polygons.filter(({ floor }) => !Array.isArray(floor));
  const missing = data.missing.map(([left, top, right, bottom]) => {
    grow(level, left, top);
    grow(level, right, bottom);
    return [[left, top], [right, top], [right, bottom], [left, bottom]].map(([x, z]) => ({ x, z }));
  });

  // Of a very large level, the polygons that are not drawn are summed in squares.
  const [gridX, gridZ, squareSide] = data.grid;
  const squares = [];
  for (let i = 0; i < data.squares.length; i += 4) {
    const [column, row, queries, wrong] = data.squares.slice(i, i + 4);
    const [x, z] = [gridX + column * squareSide, gridZ + row * squareSide];
    squares.push({ x, z, shade: shadeOf(queries, wrong) });
    grow(level, x, z);
    grow(level, x + squareSide, z + squareSide);
  }

  // The world point at the canvas's middle, and pixels per world unit.
  const view = { x: 0, z: 0, scale: 1 };
  let width = 0;
  let height = 0;
  let pinned = null;

  const chosenFloor = () => (floorChoice.value === "all" ? null : Number(floorChoice.value));
  const isFiltered = () => queryChoice.value !== "all" || causeChoice.value !== "all";
  const isChosen = ({ query, cause }) => ["all", query].includes(queryChoice.value) && ["all", cause].includes(causeChoice.value);
  const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
  const most = (items, valueOf) => items.reduce((best, item) => (valueOf(item) > valueOf(best) ? item : best), items[0]);
  const toWorld = (x, y) => ({ x: view.x + (x - width / 2) / view.scale, z: view.z + (y - height / 2) / view.scale });
  const scaleToFit = (box) =>
    extentOf(box) > 0 ? 0.92 * Math.min(width / (box.right - box.left), height / (box.bottom - box.top)) : 1;

  // Canvases compute in floats, so they are given pixels and never world coordinates.
  const pixelX = (x) => (x - view.x) * view.scale + width / 2;
  const pixelY = (z) => (z - view.z) * view.scale + height / 2;

  function trace({ corners }) {
    context.beginPath();
    for (const { x, z } of corners) context.lineTo(pixelX(x), pixelY(z));
    if (corners.length > 2) context.closePath();
  }

  function paintSquares() {
    const side = Math.ceil(squareSide * view.scale);
    // Close up they are only a backdrop to the polygons.
    context.globalAlpha = side > 8 ? 0.3 : 1;
    for (const { x, z, shade } of squares) {
      context.fillStyle = (SHADES[shade] ?? UNASKED).colour;
      context.fillRect(Math.floor(pixelX(x)), Math.floor(pixelY(z)), side, side);
    }
    context.globalAlpha = 1;
  }

  function paintGround(isWanted, lookOf) {
    const low = toWorld(0, 0);
    const high = toWorld(width, height);
    let current = null;
    context.lineWidth = 0.75;
    for (const polygon of ground) {
      const { box } = polygon;
      if (!isWanted(polygon)) continue;
      if (box.right < low.x || box.left > high.x || box.bottom < low.z || box.top > high.z) continue;
      const look = lookOf(polygon);
      if (look !== current) {
        current = look;
        context.fillStyle = look.colour;
        context.strokeStyle = look.edge ?? "#1c253066";
      }
      const size = extentOf(box) * view.scale;
      if (size < 3) {
        const side = polygon.wrong ? 3 : Math.ceil(size);
        context.fillRect(Math.floor(pixelX(box.left)), Math.floor(pixelY(box.top)), side, side);
        continue;
      }
      trace(polygon);
      context.fill();
      if (size > 8) context.stroke();
    }
  }

  function outline(polygon, colour, lineWidth, dashes = []) {
    Object.assign(context, { strokeStyle: colour, lineWidth, lineJoin: "round" });
    context.setLineDash(dashes);
    trace(polygon);
    context.stroke();
    context.setLineDash([]);
  }

  function paintPin() {
    for (const [colour, lineWidth] of [["#fff", 6], ["#1c2530", 3]]) {
      outline(pinned.polygon, colour, lineWidth);
      context.beginPath();
      context.arc(pixelX(pinned.place.x), pixelY(pinned.place.z), 7, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  function showScale() {
    const room = 140 / view.scale;
    const power = 10 ** Math.floor(Math.log10(room));
    const length = power * ([5, 2].find((factor) => factor * power <= room) ?? 1);
    byId("scale").style.width = `${length * view.scale}px`;
    byId("scale").textContent = Number(length.toPrecision(1));
  }

  // While a level that is slow to paint moves, its last picture moves in its place.
  const snapshot = { picture: document.createElement("canvas"), view: null, timer: 0 };

  function paint() {
    clearTimeout(snapshot.timer);
    const started = performance.now();
    context.clearRect(0, 0, width, height);
    const floor = chosenFloor();
    if (floor === null && !isFiltered()) paintSquares();
    for (const [a, b, c, d] of missing) {
      outline({ corners: [a, b, c, d] }, MISSING.colour, 2);
      outline({ corners: [a, c, b, d] }, MISSING.colour, 1);
    }
    if (floor > 0) paintGround((polygon) => polygon.floor < floor, () => LOWER_FLOOR);
    paintGround((polygon) => floor === null || polygon.floor === floor, ({ shade }) => SHADES[shade] ?? UNASKED);
    for (const connection of connections) {
      if (floor === null || connection.floor.includes(floor)) outline(connection, CONNECTION, 2, [3, 3]);
    }
    if (pinned) paintPin();
    showScale();
    snapshot.view = null;
    if (performance.now() - started < SLOW_FRAME_MS || !canvas.width) return;
    Object.assign(snapshot.picture, { width: canvas.width, height: canvas.height });
    snapshot.picture.getContext("2d").drawImage(canvas, 0, 0);
    snapshot.view = { ...view };
  }

  // Each step or gesture is an entry of the browser's history, so that Back undoes it.
  const steps = { last: -Infinity, timer: 0 };
  const state = () => ({ view: { ...view }, choices: choices.map(({ value }) => value), pin: pinned && [pinned.polygon.ref, pinned.place] });

  function remember(isGesture = false) {
    clearTimeout(steps.timer);
    if (isGesture && performance.now() - steps.last < GESTURE_MS) steps.timer = setTimeout(() => history.replaceState(state(), ""), 150);
    else history.pushState(state(), "");
    steps.last = isGesture ? performance.now() : -Infinity;
  }

  function restore(saved) {
    clearTimeout(steps.timer);
    steps.last = -Infinity;
    if (!saved) return history.replaceState(state(), "");
    Object.assign(view, saved.view);
    choices.forEach((choice, i) => (choice.value = saved.choices[i]));
    filter();
    return pin(saved.pin && polygons.find(({ ref }) => ref === saved.pin[0]), saved.pin?.[1]);
  }

  function viewMoved() {
    tip.hidden = true;
    if (!snapshot.view) return paint();
    const zoom = view.scale / snapshot.view.scale;
    context.clearRect(0, 0, width, height);
    context.drawImage(snapshot.picture, pixelX(snapshot.view.x) - (width * zoom) / 2,
      pixelY(snapshot.view.z) - (height * zoom) / 2, width * zoom, height * zoom);
    showScale();
    clearTimeout(snapshot.timer);
    snapshot.timer = setTimeout(paint, 150);
  }

  function pan(right, down) {
    view.x -= right / view.scale;
    view.z -= down / view.scale;
    viewMoved();
    remember(true);
  }

  function zoom(factor, x = width / 2, y = height / 2, isGesture = false) {
    const anchor = toWorld(x, y);
    const whole = scaleToFit(level);
    view.scale = Math.min(Math.max(view.scale * factor, whole / 4), whole * 1e6);
    view.x = anchor.x - (x - width / 2) / view.scale;
    view.z = anchor.z - (y - height / 2) / view.scale;
    viewMoved();
    remember(isGesture);
  }

  function lookAt(box, scale) {
    Object.assign(view, { x: (box.left + box.right) / 2 || 0, z: (box.top + box.bottom) / 2 || 0, scale });
    paint();
  }
  const fit = () => lookAt(level, scaleToFit(level));

  const describe = ({ ref, floor, queries, wrong }) => [
    Array.isArray(floor) ? `Connection ${ref}` : `Polygon ${ref}, floor ${floor + 1}`,
    queries ? `${wrong} of ${queries} answers wrong` : "No query started here",
  ];

  const worstFault = ({ faults }) => most(faults.filter(isChosen), ({ count }) => count);

  function pin(polygon, place) {
    pinned = polygon ? { polygon, place } : null;
    byId("pin").hidden = !pinned;
    if (pinned) {
      const fault = worstFault(polygon);
      byId("pin-about").textContent = `${describe(polygon).join(": ")}.${fault ? ` This fails there, by ${fault.cause}:` : ""}`;
      byId("pin-text").value = fault ? `${data.command} ${fault.options}`
        : `${data.isLog ? "" : `${data.command} `}--start ${polygon.ref} --centre ${place.x},${place.y},${place.z}`;
      byId("copy").textContent = "Copy";
    }
    paint();
  }

  function locate(polygon, place) {
    floorChoice.value = Array.isArray(polygon.floor) ? "all" : polygon.floor;
    listPlaces();
    Object.assign(view, { x: place.x, z: place.z, scale: Math.max(scaleToFit(level), scaleToFit(polygon.box) / 6) });
    pin(polygon, place);
    remember();
    byId("where").scrollIntoView();
    canvas.focus({ preventScroll: true });
  }

  // On the fan of its corners; undefined if the point is outside it.
  function heightOn({ box, corners: [a, ...rest] }, { x, z }) {
    if (x < box.left || x > box.right || z < box.top || z > box.bottom) return undefined;
    const area = (p, q) => (p.x - x) * (q.z - z) - (p.z - z) * (q.x - x);
    for (let i = 1; i < rest.length; ++i) {
      const [b, c] = [rest[i - 1], rest[i]];
      const weights = [area(b, c), area(c, a), area(a, b)];
      const all = weights[0] + weights[1] + weights[2];
      if (all && weights.every((weight) => weight / all >= 0)) return (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / all;
    }
    return undefined;
  }

  // The polygon that shows at a pixel, and the place on it, in as many digits as the zoom tells apart.
  function shownAt(x, y) {
    const point = toWorld(x, y);
    const floor = chosenFloor();
    const polygon = ground.findLast((each) => (floor === null || each.floor === floor) && heightOn(each, point) !== undefined);
    if (!polygon) return [];
    const digits = Math.min(Math.max(Math.ceil(Math.log10(view.scale)), 2), 8);
    const round = (value) => Number(value.toFixed(digits));
    return [polygon, { x: round(point.x), y: round(heightOn(polygon, point)), z: round(point.z) }];
  }

  function hover(x, y) {
    const [polygon, place] = shownAt(x, y);
    tip.hidden = !polygon;
    if (!polygon) return;
    tip.textContent = [...describe(polygon), `x ${place.x}, y ${place.y}, z ${place.z}`].join("\n");
    const beside = (at, size, room) => `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
    tip.style.left = beside(x, tip.offsetWidth, width);
    tip.style.top = beside(y, tip.offsetHeight, height);
  }

  // The least share of wrong answers that these counts bear out: the lower end of Wilson's interval, at 95%.
  function evidence({ queries, wrong }) {
    return (wrong + 2 - 2 * Math.sqrt((wrong * (queries - wrong)) / queries + 1)) / (queries + 4);
  }

  // A place is a square as wide as the radius, on one floor.
  function listPlaces() {
    const side = data.radius || 1;
    const places = new Map();
    for (const polygon of ground) {
      if (!polygon.queries || ![null, polygon.floor].includes(chosenFloor())) continue;
      const { left, right, top, bottom } = polygon.box;
      const key = [polygon.floor, Math.floor((left + right) / 2 / side), Math.floor((top + bottom) / 2 / side)].join();
      const { queries = 0, wrong = 0, worst = polygon } = places.get(key) ?? {};
      places.set(key, { queries: queries + polygon.queries, wrong: wrong + polygon.wrong, worst: polygon.wrong > worst.wrong ? polygon : worst });
    }
    const ranked = [...places.values()].filter(({ wrong }) => wrong).sort((a, b) => evidence(b) - evidence(a));
    byId("no-places").hidden = ranked.length > 0;
    byId("places").parentNode.hidden = !ranked.length;
    byId("places").replaceChildren(...ranked.slice(0, PLACES_LISTED).map(({ queries, wrong, worst }, rank) => {
      const row = byId("place").content.firstElementChild.cloneNode(true);
      const { query, cause, options, place } = worstFault(worst);
      const texts = [`${rank + 1}. Show on the map`, `${wrong} of ${queries}`, worst.floor + 1, `${cause} in ${query}`, `${data.command} ${options}`];
      texts.forEach((text, i) => ((row.cells[i].firstElementChild ?? row.cells[i]).textContent = text));
      row.querySelector("button").addEventListener("click", () => locate(worst, place));
      return row;
    }));
  }

  // Counts only the chosen query and cause. A cause is a share of the queries that can have it.
  function filter() {
    const isAsked = data.queries.map((query) => isChosen({ query, cause: causeChoice.value }) &&
      (causeChoice.value === "all" || data.findings.some((finding) => finding[0] === query && finding[1] === causeChoice.value)));
    for (const polygon of polygons) {
      polygon.queries = polygon.asked.reduce((total, count, query) => total + (isAsked[query] ? count : 0), 0);
      polygon.wrong = sum(polygon.faults, (fault) => (isChosen(fault) ? fault.count : 0));
      polygon.shade = shadeOf(polygon.queries, polygon.wrong);
    }
    // In drawing order. The worst come last, so that they show under a sound floor, and when smaller than a pixel.
    ground.sort((a, b) => a.shade - b.shade || a.floor - b.floor);
    const floors = [];
    for (const { floor, wrong, corners } of ground) {
      const all = (floors[floor] ??= { wrong: 0, low: Infinity, high: -Infinity });
      all.wrong += wrong;
      for (const { y } of corners) [all.low, all.high] = [Math.min(all.low, y), Math.max(all.high, y)];
    }
    floors.forEach(({ wrong, low, high }, floor) => {
      const heights = [...new Set([low.toFixed(1), high.toFixed(1)])].join(" to ");
      if (!floorChoice[floor + 1]) floorChoice.add(new Option("", floor));
      floorChoice[floor + 1].text = `${floor + 1}, at y ${heights}: ${wrong.toLocaleString("en")} wrong`;
    });
    floorChoice.disabled = floors.length < 2;
    listPlaces();
  }

  function listChoices() {
    const asked = data.queries.filter((query, i) => polygons.some((polygon) => polygon.asked[i]));
    for (const query of asked) queryChoice.add(new Option(query));
    for (const cause of [...new Set(data.findings.map((finding) => finding[1]))].sort()) causeChoice.add(new Option(cause));
  }

  function listColours() {
    const entries = [...SHADES];
    entries.push(UNASKED);
    if (missing.length) entries.push(MISSING);
    if (connections.length) entries.push({ name: "off-mesh connection", colour: CONNECTION });
    for (const { name, colour } of entries) {
      const entry = byId("key").appendChild(document.createElement("span"));
      entry.appendChild(document.createElement("i")).style.background = colour;
      entry.append(name);
    }
    byId("coarse").hidden = !squares.length;
    byId("coarse").textContent = `Of ${data.all.toLocaleString("en")} polygons, the worst ${polygons.length.toLocaleString("en")} ` +
      `are drawn, and make the floors. The rest are summed in squares of ${squareSide.toPrecision(3)}, which a filter hides.`;
  }

  function measure() {
    const density = window.devicePixelRatio;
    width = Math.max(canvas.clientWidth, 1);
    height = Math.max(canvas.clientHeight, 1);
    canvas.width = Math.round(width * density);
    canvas.height = Math.round(height * density);
    context.setTransform(density, 0, 0, density, 0, 0);
  }

  function onCanvas({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // Where each button or finger that is down was last seen, and how far they have gone.
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, onCanvas(event));
    hover(...onCanvas(event));
  });
  window.addEventListener("pointermove", (event) => {
    const [x, y] = onCanvas(event);
    if (!pointers.has(event.pointerId)) return event.target === canvas ? hover(x, y) : void (tip.hidden = true);
    const [lastX, lastY] = pointers.get(event.pointerId);
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - lastX, y - lastY);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const spread = (atX, atY) => Math.max(Math.hypot(atX - other[0], atY - other[1]), 1);
    pan((x - lastX) / pointers.size, (y - lastY) / pointers.size);
    return other && zoom(spread(x, y) / spread(lastX, lastY), (x + other[0]) / 2, (y + other[1]) / 2, true);
  });
  window.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < 4) pin(...shownAt(...onCanvas(event)));
  });
  window.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  // One finger may scroll the page, and two are the map's.
  canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), { passive: false });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    zoom(1.25 ** -notches, ...onCanvas(event), true);
  }, { passive: false });

  const KEYS = new Map([
    ["ArrowLeft", () => pan(60, 0)],
    ["ArrowRight", () => pan(-60, 0)],
    ["ArrowUp", () => pan(0, 60)],
    ["ArrowDown", () => pan(0, -60)],
    ["Enter", () => pin(...shownAt(width / 2, height / 2))],
    ["+", () => zoom(ZOOM_STEP)],
    ["=", () => zoom(ZOOM_STEP)],
    ["-", () => zoom(1 / ZOOM_STEP)],
  ]);
  canvas.addEventListener("keydown", (event) => {
    if (!KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS.get(event.key)();
  });

  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("fit").addEventListener("click", () => {
    fit();
    remember();
  });
  for (const choice of choices) {
    choice.addEventListener("change", () => {
      filter();
      pin(null);
      remember();
    });
  }
  window.addEventListener("popstate", (event) => restore(event.state));
  // After Back, a browser may put the menus as they were, and tell nobody.
  window.addEventListener("pageshow", () => {
    filter();
    paint();
  });
  byId("copy").addEventListener("click", () => {
    byId("pin-text").select();
    navigator.clipboard?.writeText(byId("pin-text").value).then(() => (byId("copy").textContent = "Copied"), () => {});
  });
  for (const button of document.querySelectorAll("button[data-place]")) {
    const [x, y, z] = button.dataset.place.split(",").map(Number);
    button.addEventListener("click", () => locate(polygons.find(({ ref }) => ref === button.dataset.polygon), { x, y, z }));
  }
  window.addEventListener("resize", () => {
    const before = scaleToFit(level);
    measure();
    view.scale *= scaleToFit(level) / before;
    paint();
  });

  listChoices();
  filter();
  listColours();
  measure();
  fit();
  restore(history.state);
})();
