// The table editor. The YAML text is its only state: the form asks the server to edit that text.

import {
  addressOf, byId, clearProblems, follow, inTurn, latestOnly, post, problemElement, showBeside, showProblems, submit, tab,
  valuesOf,
} from "./workbench.js";

const MILLISECONDS_BETWEEN_KEYS = 40;

const state = byId("state");
const text = state.elements.text;
const queue = inTurn();
const askForFigures = latestOnly();
/** What was typed in each field and is not in the text yet, by key. */
const typed = new Map();
/** The mistakes in what could not be put in the text at all, by key. */
const refused = new Map();
let [savedText, isFormStale, timer] = [text.value, true, null];

const squash = (key) => key.toLowerCase().replace(/[^\p{L}\p{N}.]/gu, "");
const isChanged = () => text.value !== savedText || typed.size + refused.size > 0;

function showText(problems = []) {
  const wrong = new Map(problems.map((each) => [each.line, each.message]));
  const lines = text.value.split("\n").map((_, place) => {
    const [line, message] = [document.createElement("div"), wrong.get(place + 1)];
    return Object.assign(line, { textContent: place + 1 }, message && { className: "wrong", title: message });
  });
  byId("lines").replaceChildren(...lines);
  text.rows = lines.length + 1;
  const isNew = !state.elements.seen.value;
  byId("saved").textContent = isChanged() || isNew ? "(not saved)" : "(saved)";
}

function goToLine(line) {
  showTab("yaml");
  const before = text.value.split("\n", line);
  const end = before.join("\n").length;
  text.focus({ preventScroll: true });
  text.setSelectionRange(end - before.at(-1).length, end);
  byId("lines").children[line - 1]?.scrollIntoView({ block: "center" });
}

function showMistakes(found) {
  const problems = [...[...refused.values()].flat(), ...found];
  const fields = [...byId("fields").querySelectorAll("[data-key]")];
  for (const each of [byId("mistakes"), ...fields.map((field) => field.parentElement)]) clearProblems(each);
  for (const { field: key, line, message } of problems) {
    const field = key && fields.find((each) => squash(each.dataset.key) === squash(key));
    if (field) showBeside(field, message);
    const listed = byId("mistakes").appendChild(problemElement(message));
    if (line) {
      const button = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Show the line" });
      listed.appendChild(button).addEventListener("click", () => goToLine(line));
    }
  }
  showText(problems);
  return problems.length > 0;
}

function markStale() {
  askForFigures.drop();
  byId("figures").classList.add("stale");
  byId("designs").replaceChildren();
}

async function updateFigures(key = "") {
  markStale();
  const reply = await askForFigures(() => post("/table/figures", { ...valuesOf(state), tab, key }));
  if (reply) byId("figures").classList.toggle("stale", showMistakes(reply.problems ?? []) || !reply.parts?.figures);
}

function formDrawn() {
  isFormStale = false;
  refused.clear();
  const isBanked = byId("fields").querySelector("[data-banked]").dataset.banked === "true";
  for (const each of document.querySelectorAll(".banked")) each.hidden = !isBanked;
}

/** Takes a step that draws the form again, and puts back any line of a side bet that was being typed. */
async function keepingNewLines(step, sent = null) {
  const halfTyped = [...document.querySelectorAll(".new")].filter((x) => x !== sent).map((x) => [x.id, valuesOf(x)]);
  const reply = await step();
  for (const [id, values] of halfTyped) {
    for (const field of byId(id)?.querySelectorAll("[name]") ?? []) field.value = values[field.name];
  }
  return reply;
}

/** Draws the form again after an edit, if any. Gives whether that could be done. */
async function redraw(key = "", value = "") {
  const reply = await keepingNewLines(() => follow(post("/table/edit", { ...valuesOf(state), key, value, redraw: true })));
  if (reply.problems) showMistakes(reply.problems);
  else formDrawn();
  return !reply.problems;
}

async function sendTyped() {
  let last = null;
  for (const [key, value] of typed) {
    typed.delete(key);
    const reply = await follow(post("/table/edit", { ...valuesOf(state), key, value }));
    if (reply.problems) refused.set(key, reply.problems);
    else refused.delete(key);
    last = key;
  }
  if (last !== null) updateFigures(last);
}

function showTab(name) {
  [byId("fields").hidden, byId("yaml").hidden] = [name !== "form", name !== "yaml"];
  for (const each of ["form", "yaml"]) byId(`show-${each}`).ariaPressed = each === name;
}

const showForm = () => queue(async () => showTab(!isFormStale || (await redraw()) ? "form" : "yaml"));

function soon(step) {
  markStale();
  clearTimeout(timer);
  timer = setTimeout(step, MILLISECONDS_BETWEEN_KEYS);
}

const editAndRedraw = (key, value) => queue(async () => {
  await sendTyped();
  if (await redraw(key, value)) updateFigures();
});

async function save() {
  await sendTyped();
  if (refused.size) {
    showProblems(byId("save"), [...refused.values()].flat().map(({ message }) => ({ message })));
    byId("save").scrollIntoView({ block: "nearest" });
    return false;
  }
  const sent = text.value;
  const reply = await submit(byId("save"), "/table/save", valuesOf(state, byId("save")));
  if (reply?.values) savedText = sent;
  else byId("save").scrollIntoView({ block: "nearest" });
  byId("saved").textContent = reply?.values && !isChanged() ? "(saved)" : "(not saved)";
  return Boolean(reply?.values);
}

byId("fields").addEventListener("input", ({ target }) => {
  if (!target.dataset.key) return;
  typed.set(target.dataset.key, target.value);
  soon(() => queue(sendTyped));
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("button[data-edit]")) return;
  const menu = "fromMenu" in target.dataset ? target.previousElementSibling : null;
  if (menu && !menu.value) return menu.focus();
  const around = target.closest("details")?.parentElement.closest("details")?.id;
  if (target.closest("#designs")) document.querySelector(".split").scrollIntoView();
  await editAndRedraw(target.dataset.edit, (menu ?? target).value);
  // The button may be gone with what it removed.
  if (document.activeElement === document.body) (byId(around)?.firstElementChild ?? byId("show-form")).focus();
});

text.addEventListener("input", () => {
  isFormStale = true;
  refused.clear();
  showText();
  soon(updateFigures);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [form, address] = [event.target, addressOf(event)];
  const send = () => submit(form, address, valuesOf(state, form));
  if (form.id === "save") {
    queue(save);
  } else if (form.matches(".new")) {
    queue(async () => {
      await sendTyped();
      const reply = await keepingNewLines(send, form);
      if (!reply?.values) return;
      formDrawn();
      byId("group-new-bet").open = false;
      byId(reply.focus)?.querySelector("select").focus();
      updateFigures();
    });
  } else {
    await queue(sendTyped);
    const needsSaving = "saved" in form.dataset && (isChanged() || !state.elements.seen.value);
    if (needsSaving && !(await queue(save))) return;
    const asked = text.value;
    await send();
    if (text.value !== asked) byId("designs").replaceChildren();
  }
});

byId("show-form").addEventListener("click", showForm);
byId("show-yaml").addEventListener("click", () => queue(async () => {
  await sendTyped();
  showTab("yaml");
}));
window.addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());

showText();
showForm().then(() => updateFigures());
