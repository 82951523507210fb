// The audit's pages: uploads, and the menus that map columns.

import {
  addressOf, byId, follow, inTurn, latestOnly, post, request, showProblems, submit, tab, valuesOf,
} from "./workbench.js";

const REMEMBERED = "housesim-audit";

/** Every file under a dropped file or folder, each with its path. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, files] = [entry.createReader(), []];
  // A folder is read in batches, until one is empty.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const each of batch) files.push(...(await filesIn(each)));
  }
  return files;
}

async function upload(form, named) {
  const files = named.filter(([path]) => !/(^|\/)(\.|~\$)/.test(path));
  const problems = files.length ? [] : [{ message: "There is no file in that." }];
  let go = null;
  for (const [place, [file, body]] of files.entries()) {
    byId("uploading").textContent = `Adding ${place + 1} of ${files.length}: ${file}`;
    const reply = await request(`/audit/upload?${new URLSearchParams({ ...valuesOf(form), file })}`, { method: "PUT", body });
    problems.push(...(reply.problems ?? []));
    go = reply.go ?? go;
    if (problems.at(-1)?.field === "name") break;
  }
  byId("uploading").replaceChildren();
  showProblems(form, problems);
  if (go && byId("state")) {
    preview();
  } else if (go && !problems.length) {
    location.assign(go);
  } else if (go) {
    byId("uploading").append(Object.assign(document.createElement("a"), { href: go, textContent: "Go on with the other files" }));
  }
}

function takeUploads(form) {
  const zone = form.querySelector(".drop");
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", async ({ target }) => {
    if (target.type !== "file") return;
    await upload(form, [...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
    target.value = "";
  });
  // Anywhere on the page, since a file that missed the zone would be opened in its place.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    upload(form, (await Promise.all(dropped)).flat());
  });
}

const state = byId("state");
const queue = inTurn();
const askForPreview = latestOnly();

async function preview() {
  const mapping = JSON.parse(state.elements.mapping.value);
  for (const menu of byId("settings").elements) menu.value = mapping[menu.name] ?? menu.options[0].value;
  byId("sheets").classList.add("stale");
  remember();
  const reply = await askForPreview(() => post("/audit/preview", { ...valuesOf(state), tab }));
  if (!reply) return;
  showProblems(byId("settings"), reply.problems ?? []);
  byId("sheets").classList.remove("stale");
}

const changeMapping = (address, change, form = byId("settings")) => queue(async () => {
  const reply = await follow(post(address, { ...valuesOf(state), ...change }));
  byId("kept").replaceChildren();
  showProblems(form, reply.problems ?? []);
  if (!reply.problems) preview();
});

function remember() {
  localStorage.setItem(REMEMBERED, JSON.stringify({ ...valuesOf(state), saved: byId("saved").value }));
}

/** Next month's audit starts with this month's rules and saved mapping. The same records keep an unsaved one too. */
async function recall() {
  const { rules = [], saved = "", records, mapping } = JSON.parse(localStorage.getItem(REMEMBERED) ?? "{}");
  for (const box of state.querySelectorAll("[type=checkbox]")) box.checked = rules.includes(box.value);
  byId("bundled").open ||= Boolean(byId("bundled").querySelector(":checked"));
  if (saved && [...byId("saved").options].some((each) => each.value === saved)) {
    byId("saved").value = saved;
    const reply = await follow(post("/audit/load", valuesOf(state, byId("keep"))));
    showProblems(byId("keep"), reply.problems ?? []);
  }
  if (records === state.elements.records.value) state.elements.mapping.value = mapping;
  preview();
}

const loadMapping = () => changeMapping("/audit/load", valuesOf(byId("keep")), byId("keep"));

function takeMappings() {
  state.addEventListener("change", preview);
  byId("saved").addEventListener("change", loadMapping);
  byId("settings").addEventListener("change", ({ target }) => {
    changeMapping("/audit/map", { setting: target.name, value: target.value });
  });
  byId("sheets").addEventListener("change", ({ target }) => {
    const fieldOf = (menu) => menu.value.replace(/^\+/, "");
    const alike = [...target.closest("tr").querySelectorAll("select")].filter((each) => fieldOf(each) === fieldOf(target));
    const others = alike.map((each) => each.dataset.heading);
    changeMapping("/audit/map", { heading: target.dataset.heading, value: target.value, others });
  });
  byId("sheets").addEventListener("click", ({ target }) => {
    if (target.dataset.guess) changeMapping("/audit/map", { guess: target.dataset.guess });
  });
  document.addEventListener("submit", async (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const [form, address] = [event.target, addressOf(event)];
    await queue(() => {});
    if (address) await submit(form, address, valuesOf(state, form));
    remember();
  });
  queue(recall);
}

takeUploads(byId("upload"));
if (state) takeMappings();
