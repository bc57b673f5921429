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
const send = (type, x, y) => map.dispatchEvent(new PointerEvent(type, pointer(x, y)));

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
  map.dispatchEvent(new WheelEvent("wheel", { ...pointer(200, 0), deltaY: -300 }));
  expect("after the wheel, which holds the pointer's spot still", `${refAt(-5, 0)} ${refAt(15, 0)}`, "1 2");
  element("#fit").click();
  map.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
  expect("after fitting and an arrow key", `${refAt(50, 0)} ${refAt(70, 0)}`, "1 2");

  element("#flaws .locate").click();
  expect("the flawed polygon, on its own floor", refAt(0, 0), UPPER_REF);
  element("article .locate").click();
  expect("the example's start", refAt(0, 0), "2");
}

function readAwkwardText() {
  const text = "<\/title><\/script><\/pre>\"'><img src=x onerror=\"window.ran=1\"> &amp; café";
  for (const selector of ["h1", "#summary code", "#causes a", "#flaws .name", "#cause-0 h2", "pre.case"]) {
    expect(selector, element(selector).textContent, text);
  }
  expect("the title", document.title.startsWith(text), true);
  expect("elements that load something", document.querySelectorAll("[src], link").length, 0);
  expect("the case's link", element("article a").href, new URL("javascript%3Ait%27s%20%231.case", location).href);
  expect("the command", element("pre.command").textContent, "vicinity replay 'javascript:it'\\''s #1.case'");
  expect("the example's pictures", document.querySelectorAll(".pair > svg").length, 2);
  for (const picture of document.querySelectorAll(".pair > svg")) {
    expect("a picture has polygons", picture.querySelector("polygon").getBBox().width > 0, true);
  }
}

function findTheMiddleOfAHugeLevel() {
  expect("the middle, in the whole level", `${colourAt(0, 0)} ${colourAt(30, 30)}`, `${WRONG} ${RIGHT}`);
  for (let i = 0; i < 7; ++i) element("#zoom-in").click();
  drag(80, 0);
  expect("the middle, zoomed and dragged", `${refAt(80, 0)} ${colourAt(80, 0)}`, `50245 ${WRONG}`);
}

function run(scenario) {
  const output = document.body.appendChild(document.createElement("output"));
  try {
    scenario();
    output.textContent = "passed";
  } catch (error) {
    output.textContent = error.stack;
  }
}
