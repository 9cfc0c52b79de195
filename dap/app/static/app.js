// The server makes every page. This sends forms without leaving the page, and brings the page up to date in place.
"use strict";

const POLL = 400; // milliseconds between looks at running work
const OFFLINE = "DaP does not answer. If it was stopped, start it again and open its new link. All that was saved is in the folder.";
const edited = new WeakSet(); // fields whose value the server has not seen
const unsent = new Map(); // each live field that has changed, with its form
let queue = Promise.resolve();
let timer;
let plotly;

function copyAttributes(old, fresh) {
  const isOwn = (name) => old.tagName === "DETAILS" && name === "open" && old.open;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isOwn(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    const wasClosed = name === "open" && !fresh.querySelector("[aria-invalid]");
    if (old.getAttribute(name) !== value && !wasClosed) old.setAttribute(name, value);
  }
}

// Elements are kept where they can be, and with them the focus, a drag, and what is being typed.
function morph(old, fresh) {
  if (fresh.dataset.figure) {
    old.dataset.figure = fresh.dataset.figure;
    return;
  }
  const typed = old.value;
  const value = fresh.value;
  copyAttributes(old, fresh);
  let next = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    let match = next;
    while (node.id && match && match.id !== node.id) match = match.nextSibling;
    if (!match || match.nodeName !== node.nodeName || (match.id || "") !== (node.id || "")) {
      old.insertBefore(node, next);
      continue;
    }
    while (next !== match) next = removed(next);
    if (node.nodeType === Node.ELEMENT_NODE) morph(match, node);
    else if (match.nodeValue !== node.nodeValue) match.nodeValue = node.nodeValue;
    next = match.nextSibling;
  }
  while (next) next = removed(next);
  if (old.matches("select, input:not([type=file], [type=range])")) {
    const wanted = edited.has(old) ? typed : value;
    if (old.value !== wanted) old.value = wanted;
  }
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function placeSliders() {
  for (const slider of document.querySelectorAll("[data-steps]")) {
    const typed = document.getElementById(slider.dataset.for).value;
    const gaps = slider.dataset.steps.split(" ").map((step) => Math.abs(Number(step) - parseFloat(typed || "0")));
    slider.value = Math.max(0, gaps.indexOf(Math.min(...gaps)));
    slider.setAttribute("aria-valuetext", typed || "none");
  }
}

async function drawCharts() {
  const shown = () => [...document.querySelectorAll("[data-figure]")].filter((each) => !each.closest("details:not([open])"));
  if (!shown().length) return;
  plotly ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "static/plotly.js", onload }));
  });
  await plotly;
  for (const chart of shown().filter((each) => each.drawn !== each.dataset.figure)) {
    chart.drawn = chart.dataset.figure;
    const { data, layout } = JSON.parse(chart.drawn);
    Plotly.react(chart, data, layout, { displayModeBar: false, responsive: true, showTips: false });
  }
}

function settle() {
  placeSliders();
  requestAnimationFrame(() => setTimeout(drawCharts)); // the words come first
  const question = document.querySelector("[data-focus]");
  if (question && !question.wasFocused) {
    question.wasFocused = true;
    question.focus();
  }
  clearTimeout(timer);
  if ("busy" in document.body.dataset) timer = setTimeout(look, POLL);
}

async function show(address, options) {
  let page;
  try {
    const response = await fetch(address, options);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // It is said below, like any answer that is no screen.
  }
  const screen = page?.body.dataset.screen;
  if (!screen) {
    Object.assign(document.getElementById("offline"), { hidden: false, textContent: OFFLINE }).scrollIntoView({ block: "nearest" });
  } else if (screen !== document.body.dataset.screen) {
    clearTimeout(timer);
    location.assign(screen);
  } else {
    const known = new Set(document.querySelectorAll("[id^=notice-]"));
    morph(document.body, page.body);
    [...document.querySelectorAll("[id^=notice-]")].find((each) => !known.has(each))?.scrollIntoView({ block: "nearest" });
    settle();
  }
}

// One request at a time, so that an old page never replaces a newer one.
function inTurn(work) {
  queue = queue.then(work).catch(console.error);
}

function look() {
  inTurn(() => show(document.body.dataset.screen));
}

function send(form) {
  if (form.classList.contains("sending")) return;
  const data = new FormData(form);
  const address = form.getAttribute("action");
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  form.classList.add("sending");
  inTurn(async () => {
    form.classList.add("sending");
    for (const field of form.querySelectorAll("input, select")) {
      if (form.enctype !== "multipart/form-data") edited.delete(field);
      else if (field.type === "file" && "onDrop" in form.dataset) field.value = "";
    }
    await show(address, { method: "POST", body });
    form.classList.remove("sending");
  });
}

// While a slider moves, only its latest value is sent.
function sendLive(field) {
  const isWaiting = unsent.has(field);
  unsent.set(field, field.form);
  if (isWaiting) return;
  inTurn(() => {
    const address = unsent.get(field).getAttribute("action");
    unsent.delete(field);
    edited.delete(field);
    return show(address, { method: "POST", body: new URLSearchParams([[field.name, field.value]]) });
  });
}

// By the second of a double click, another button may have moved under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!("live" in event.target.dataset)) send(event.target);
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.steps) return edited.add(target);
  const field = document.getElementById(target.dataset.for);
  field.value = target.dataset.steps.split(" ")[target.value];
  edited.add(field);
  sendLive(field);
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file" && "onDrop" in target.form.dataset && target.files.length) send(target.form);
  else if (target.name && "live" in target.form.dataset) sendLive(target);
});

// A file that misses its place must not take the page's.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  for (const place of document.querySelectorAll(".drop")) place.classList.toggle("over", place.contains(event.target));
});

document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.querySelector(".drop.over")?.classList.remove("over");
  const input = event.target.closest(".drop")?.querySelector("input");
  if (!input) return;
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    input.setCustomValidity("That is a folder. Drop its files, or a zip of it.");
    input.reportValidity();
    setTimeout(() => input.setCustomValidity(""), 4000);
    return;
  }
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

document.addEventListener("toggle", drawCharts, true);
document.addEventListener("visibilitychange", () => document.hidden || look());
settle();
