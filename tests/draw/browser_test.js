// Scenarios for browser_test.cpp. They know the page only by its controls, its pixels and its text.
"use strict";

const element = (selector) => document.querySelector(selector);
const map = element("#map");
const RIGHT = "191,220,239";
const WRONG = "179,64,15";
const UPPER_REF = "18446744073709551615";

function expect(what, actual, expected) {
  if (actual !== expected) throw new Error(`${what}: expected ${expected}, but found ${actual}`);
}

// Positions are in pixels from the map's middle.
function pointer(x, y) {
  const { left, top, width, height } = map.getBoundingClientRect();
  return { clientX: left + width / 2 + x, clientY: top + height / 2 + y, bubbles: true, cancelable: true };
}
const send = (type, x, y, pointerId = 1) => map.dispatchEvent(new PointerEvent(type, { ...pointer(x, y), pointerId }));
const press = (key) => map.dispatchEvent(new KeyboardEvent("keydown", { key }));

function colourAt(x, y) {
  const [column, row] = [map.width / 2 + x * devicePixelRatio, map.height / 2 + y * devicePixelRatio];
  return map.getContext("2d").getImageData(column, row, 1, 1).data.slice(0, 3).join();
}

function refAt(x, y) {
  send("pointermove", x, y);
  return element("#tip").hidden ? "nothing" : element("#tip").textContent.match(/Polygon (\d+)/)[1];
}

function drag(x, y) {
  send("pointerdown", 0, 0);
  send("pointermove", x, y);
  send("pointerup", x, y);
}

function chooseFloor(index) {
  element("#floor").selectedIndex = index;
  element("#floor").dispatchEvent(new Event("change"));
}

function useTheMap() {
  expect("the left, from above", refAt(-20, 0), UPPER_REF);
  expect("the right", refAt(20, 0), "2");
  expect("its details", element("#tip").textContent.includes("9 of 10 answers wrong"), true);
  expect("the colours", `${colourAt(-20, 0)} ${colourAt(20, 0)}`, `${RIGHT} ${WRONG}`);

  expect("the choices of floor", element("#floor").length, 3);
  chooseFloor(1);
  expect("the left, on the lowest floor", refAt(-20, 0), "1");
  chooseFloor(2);
  expect("the right, on the upper floor", refAt(20, 0), "nothing");
  expect("the lower floor's colour shows", colourAt(20, 0) === WRONG, false);
  chooseFloor(1);

  drag(100, 0);
  expect("after a drag", `${refAt(90, 0)} ${refAt(110, 0)} ${colourAt(90, 0)}`, `1 2 ${RIGHT}`);
  element("#zoom-in").click();
  expect("after zooming in", `${refAt(150, 0)} ${refAt(170, 0)} ${colourAt(150, 0)}`, `1 2 ${RIGHT}`);
  element("#zoom-out").click();
  expect("after zooming out", `${refAt(90, 0)} ${refAt(110, 0)}`, "1 2");
  const wheel = (ctrlKey) => map.dispatchEvent(new WheelEvent("wheel", { ...pointer(200, 0), deltaY: -300, ctrlKey }));
  expect("a plain wheel is the page's", `${wheel(false)} ${refAt(90, 0)} ${refAt(110, 0)}`, "true 1 2");
  wheel(true);
  expect("after the wheel, which holds the pointer's spot still", `${refAt(-5, 0)} ${refAt(15, 0)}`, "1 2");
  element("#fit").click();
  press("ArrowLeft");
  expect("after fitting and an arrow key", `${refAt(50, 0)} ${refAt(70, 0)}`, "1 2");
  send("pointerdown", -50, 0, 1);
  send("pointerdown", 0, 0, 2);
  send("pointermove", 50, 0, 2);
  for (const finger of [1, 2]) send("pointerup", 0, 0, finger);
  expect("after a pinch to twice the size", `${refAt(160, 0)} ${refAt(180, 0)}`, "1 2");

  element("#flaws .locate").click();
  expect("the flawed polygon, on its own floor", refAt(0, 0), UPPER_REF);
  element("article .locate").click();
  expect("the example's start", refAt(0, 0), "2");
}

function pinPlaces() {
  const pinned = () => (element("#pin").hidden ? "nothing" : element("#pin-text").value);
  expect("at first", pinned(), "nothing");
  expect("the worst places", [...document.querySelectorAll("#worst .command")].map((cell) => cell.textContent).join(), "vicinity query --start 2");
  element("#worst button").focus();
  element("#worst button").click();
  expect("the focus", document.activeElement, map);
  expect("the worst place", pinned(), "vicinity query --start 2");

  element("#cause").add(new Option("none"));
  element("#cause").value = "none";
  element("#cause").dispatchEvent(new Event("change"));
  press("ArrowRight");
  press("Enter");
  const [x, y] = pinned().split(" ")[5].split(",").map(Number);
  expect("a place further up the slope, at its own height", x > 1000001.6 && Math.abs(y - 2 * (x - 1000001)) < 0.01, true);
  drag(0, 30);
  expect("after a drag", pinned().includes(String(x)), true);
  element("#copy").click();
  expect("what is selected to copy", element("#pin-text").selectionEnd - element("#pin-text").selectionStart, pinned().length);

  element("#fit").click();
  send("pointerdown", -20, 0);
  send("pointerup", -20, 0);
  expect("after a click", pinned().split(" ")[3], "1");
}

function lookThroughFloors() {
  expect("the left, from above", `${refAt(-20, 0)} ${colourAt(-20, 0)}`, `1 ${WRONG}`);
  expect("the floors", [...element("#floor")].slice(1).map(({ text }) => text).join("; "), "1, at y 0.0: 9 wrong; 2, at y 4.0: 0 wrong");
  const hasConnection = () => Array.from({ length: map.clientHeight }, (_, y) => y - map.clientHeight / 2)
    .some((y) => [100, 102, 104].some((x) => colourAt(x, y) === "0,122,89"));
  const onFloors = [0, 1, 2].map((floor) => chooseFloor(floor) ?? hasConnection());
  expect("the connection, on each choice of floor", onFloors.join(), "true,false,true");

  element("#floor").selectedIndex = 1;
  window.dispatchEvent(new Event("pageshow"));
  expect("after Back has put the menu as it was", colourAt(-20, 0), WRONG);
}

function readTheSummary() {
  expect("what comes first", element("section").textContent.includes("91 of 169 tiles"), true);
  const text = document.body.innerText;
  for (const words of ["Only the move query", "What to do", "Radius: 1.5", "moveAlongSurface", "An agent is thrown.", "lockstep"]) {
    expect(words, text.includes(words), true);
  }
  expect("the word 'subject'", /subject/.test(text), false);
  expect("the manual", element("#cures a").getAttribute("href").startsWith("manual.html#"), true);
  expect("a case's refs are explained", element("pre.case").previousSibling.textContent.includes("not the level's"), true);
}

function readNarrow() {
  const page = document.documentElement;
  expect("the page's width", page.scrollWidth, page.clientWidth);
  for (const cell of document.querySelectorAll("td")) {
    expect("a cell is on the page", cell.getBoundingClientRect().right <= page.clientWidth, true);
  }
  for (const label of document.querySelectorAll(".pair text")) {
    if (!label.closest(".pair").offsetWidth) continue;
    expect("a label can be read", parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a >= 9.5, true);
  }
}

function readAwkwardText() {
  const text = "<\/title><\/script><\/pre>\"'><img src=x onerror=\"window.ran=1\"> &amp; café";
  for (const selector of ["h1", "#summary code", "#causes a", "#flaws td", "#cures pre", "#queries code", "#cause-0 h2", "pre.case", ".difference"]) {
    expect(selector, element(selector).textContent, text);
  }
  expect("the title", document.title.startsWith(text), true);
  expect("elements that load something", document.querySelectorAll("[src], link").length, 0);
  expect("the case's link", element("article a").href, new URL("javascript%3Ait%27s%20%231.case", location).href);
  expect("the command", element("article > :last-child").textContent, "vicinity replay 'javascript:it'\\''s #1.case'");
  expect("the example's pictures", document.querySelectorAll(".pair > svg").length, 4);
  expect("a place's command", element("#places .command").textContent, `${text} --start 2`);
  for (const picture of document.querySelectorAll(".pair:not(.narrow) > svg")) {
    expect("a picture has polygons", picture.querySelector("polygon").getBBox().width > 0, true);
  }
}

function findTheMiddleOfAHugeLevel() {
  expect("the middle, in the whole level", `${colourAt(0, 0)} ${colourAt(30, 30)}`, `${WRONG} ${RIGHT}`);
  expect("the rest is said to be summed", element("#coarse").hidden, false);
  for (let i = 0; i < 7; ++i) element("#zoom-in").click();
  drag(80, 0);
  // Until a slow level is painted again, its last picture is stretched, and so is blurred.
  expect("the middle, zoomed and dragged", `${refAt(80, 0)} ${colourAt(80, 0).split(",")[2] < 64}`, "125501 true");
  window.dispatchEvent(new Event("pageshow"));
  expect("the middle, painted again", colourAt(80, 0), WRONG);
}

function run(scenario) {
  const output = parent.document.querySelector("output");
  try {
    scenario();
    output.textContent = "passed";
  } catch (error) {
    output.textContent = error.stack;
  }
}
