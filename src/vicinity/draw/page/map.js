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
  const ZOOM_STEP = 1.6;
  const SLOW_FRAME_MS = 40;

  const byId = (id) => document.getElementById(id);
  const canvas = byId("map");
  const context = canvas.getContext("2d");
  const tip = byId("tip");
  const floorChoice = byId("floor");

  const emptyBox = () => ({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
  const extentOf = (box) => Math.max(box.right - box.left, box.bottom - box.top);
  function grow(box, x, z) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, z);
    box.bottom = Math.max(box.bottom, z);
  }

  const level = emptyBox();
  function readPolygon([ref, offMesh, floor, queries, wrong, height, ...corners]) {
    const box = emptyBox();
    for (let i = 0; i < corners.length; i += 2) {
      grow(box, corners[i], corners[i + 1]);
      grow(level, corners[i], corners[i + 1]);
    }
    const shade = queries ? SHADES.findIndex(({ upTo }) => wrong / queries <= upTo) : -1;
    return { ref, offMesh, floor, queries, wrong, height, corners, box, shade };
  }

  const polygons = JSON.parse(byId("level").textContent).map(readPolygon);
  const connections = polygons.filter((polygon) => polygon.offMesh);
  // In drawing order. Within a floor the worst come last, so that they show even when smaller than a pixel.
  const ground = polygons.filter((polygon) => !polygon.offMesh).sort((a, b) => a.floor - b.floor || a.shade - b.shade);

  // The world point at the canvas's middle, and pixels per world unit.
  const view = { x: 0, z: 0, scale: 1 };
  let width = 0;
  let height = 0;
  let located = null;

  const chosenFloor = () => (floorChoice.value === "all" ? null : Number(floorChoice.value));
  const toWorld = (x, y) => ({ x: view.x + (x - width / 2) / view.scale, z: view.z + (y - height / 2) / view.scale });
  const scaleToFit = (box) =>
    extentOf(box) > 0 ? 0.92 * Math.min(width / (box.right - box.left), height / (box.bottom - box.top)) : 1;

  // Canvases compute in floats, so they are given pixels and never world coordinates.
  const pixelX = (x) => (x - view.x) * view.scale + width / 2;
  const pixelY = (z) => (z - view.z) * view.scale + height / 2;

  function trace({ corners }) {
    context.beginPath();
    for (let i = 0; i < corners.length; i += 2) context.lineTo(pixelX(corners[i]), pixelY(corners[i + 1]));
    if (corners.length > 4) context.closePath();
  }

  function paintGround() {
    const floor = chosenFloor();
    const low = toWorld(0, 0);
    const high = toWorld(width, height);
    let current = null;
    context.lineWidth = 0.75;
    for (const polygon of ground) {
      const { box } = polygon;
      if (floor !== null && polygon.floor > floor) break;
      if (box.right < low.x || box.left > high.x || box.bottom < low.z || box.top > high.z) continue;
      const below = floor !== null && polygon.floor < floor;
      const look = below ? LOWER_FLOOR : (SHADES[polygon.shade] ?? UNASKED);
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

  function showScale() {
    const most = 140 / view.scale;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
    byId("scale").style.width = `${length * view.scale}px`;
    byId("scale").textContent = Number(length.toPrecision(1));
  }

  // While a level that is slow to paint moves, its last picture moves in its place.
  const snapshot = { picture: document.createElement("canvas"), view: null, timer: 0 };

  function paint() {
    clearTimeout(snapshot.timer);
    const started = performance.now();
    context.clearRect(0, 0, width, height);
    paintGround();
    for (const connection of connections) outline(connection, CONNECTION, 2, [3, 3]);
    if (located) {
      outline(located, "#fff", 6);
      outline(located, "#1c2530", 3);
    }
    showScale();
    snapshot.view = null;
    if (performance.now() - started < SLOW_FRAME_MS || !canvas.width) return;
    Object.assign(snapshot.picture, { width: canvas.width, height: canvas.height });
    snapshot.picture.getContext("2d").drawImage(canvas, 0, 0);
    snapshot.view = { ...view };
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
  }

  function zoom(factor, x = width / 2, y = height / 2) {
    const anchor = toWorld(x, y);
    const whole = scaleToFit(level);
    view.scale = Math.min(Math.max(view.scale * factor, whole / 4), whole * 1e6);
    view.x = anchor.x - (x - width / 2) / view.scale;
    view.z = anchor.z - (y - height / 2) / view.scale;
    viewMoved();
  }

  function lookAt(box, scale) {
    Object.assign(view, { x: (box.left + box.right) / 2 || 0, z: (box.top + box.bottom) / 2 || 0, scale });
    paint();
  }
  const fit = () => lookAt(level, scaleToFit(level));

  function locate(polygon) {
    located = polygon;
    floorChoice.value = polygon.offMesh ? "all" : polygon.floor;
    lookAt(polygon.box, Math.max(scaleToFit(level), scaleToFit(polygon.box) / 6));
    byId("where").scrollIntoView();
  }

  function contains({ box, corners }, { x, z }) {
    if (x < box.left || x > box.right || z < box.top || z > box.bottom) return false;
    let inside = false;
    for (let i = 0, j = corners.length - 2; i < corners.length; j = i, i += 2) {
      const [ax, az, bx, bz] = [corners[i], corners[i + 1], corners[j], corners[j + 1]];
      if (az > z !== bz > z && x < ax + ((bx - ax) * (z - az)) / (bz - az)) inside = !inside;
    }
    return inside;
  }

  function hover(x, y) {
    const point = toWorld(x, y);
    const floor = chosenFloor();
    const polygon = ground.findLast((each) => (floor === null || each.floor === floor) && contains(each, point));
    tip.hidden = !polygon;
    if (!polygon) return;
    const digits = Math.min(Math.max(Math.ceil(Math.log10(view.scale)), 0), 8);
    tip.textContent = [
      `Polygon ${polygon.ref}, floor ${polygon.floor + 1}`,
      polygon.queries ? `${polygon.wrong} of ${polygon.queries} answers wrong` : "No query started here",
      `x ${point.x.toFixed(digits)}, y ${polygon.height.toFixed(digits)}, z ${point.z.toFixed(digits)}`,
    ].join("\n");
    const beside = (at, size, room) => `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
    tip.style.left = beside(x, tip.offsetWidth, width);
    tip.style.top = beside(y, tip.offsetHeight, height);
  }

  function listFloors() {
    const floors = [];
    for (const { floor, wrong } of ground) floors[floor] = (floors[floor] ?? 0) + wrong;
    floorChoice.add(new Option("All, the highest on top", "all"));
    floors.forEach((wrong, floor) => {
      const name = `${floor + 1}${floor === 0 ? " (lowest)" : ""}: ${wrong.toLocaleString("en")} wrong`;
      floorChoice.add(new Option(name, floor));
    });
    floorChoice.disabled = floors.length < 2;
  }

  function listColours() {
    const entries = [...SHADES];
    if (ground.some(({ queries }) => !queries)) entries.push(UNASKED);
    if (connections.length) entries.push({ name: "off-mesh connection", colour: CONNECTION });
    for (const { name, colour } of entries) {
      const entry = byId("key").appendChild(document.createElement("span"));
      entry.appendChild(document.createElement("i")).style.background = colour;
      entry.append(name);
    }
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

  let dragged = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dragged = event;
    hover(...onCanvas(event));
  });
  window.addEventListener("pointermove", (event) => {
    if (dragged?.pointerId === event.pointerId) {
      pan(event.clientX - dragged.clientX, event.clientY - dragged.clientY);
      dragged = event;
    } else if (event.target === canvas) {
      hover(...onCanvas(event));
    } else {
      tip.hidden = true;
    }
  });
  for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, () => (dragged = null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    zoom(1.25 ** -notches, ...onCanvas(event));
  }, { passive: false });

  const KEYS = new Map([
    ["ArrowLeft", () => pan(60, 0)],
    ["ArrowRight", () => pan(-60, 0)],
    ["ArrowUp", () => pan(0, 60)],
    ["ArrowDown", () => pan(0, -60)],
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
  byId("fit").addEventListener("click", fit);
  floorChoice.addEventListener("change", () => {
    located = null;
    paint();
  });
  for (const button of document.querySelectorAll("button.locate")) {
    button.addEventListener("click", () => locate(polygons[button.dataset.polygon]));
  }
  window.addEventListener("resize", () => {
    const before = scaleToFit(level);
    measure();
    view.scale *= scaleToFit(level) / before;
    paint();
  });

  listFloors();
  listColours();
  measure();
  fit();
})();
