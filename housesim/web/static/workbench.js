// Sends forms, and applies the server's replies to the page. pages.py describes a reply.

const LOST = "The workbench does not answer. If it was started again, open the new address in another tab, " +
  "and then try this again: what you typed here is kept.";

export const tab = crypto.randomUUID();
export const byId = (id) => document.getElementById(id);

/** The values of some forms. Checkboxes that share a name make a list. */
export function valuesOf(...forms) {
  const values = {};
  for (const field of forms.flatMap((form) => [...form.elements])) {
    if (field.type === "checkbox") {
      values[field.name] ??= [];
      if (field.checked) values[field.name].push(field.value);
    } else if (field.name && field.type !== "file") {
      values[field.name] = field.value;
    }
  }
  return values;
}

/** Gives a reply whatever goes wrong. */
export async function request(address, options = {}) {
  const failure = (message) => ({ problems: [{ message }] });
  try {
    const response = await fetch(address, options);
    const isReply = response.headers.get("content-type")?.includes("json");
    return isReply ? await response.json() : failure(await response.text());
  } catch {
    return failure(LOST);
  }
}

export const post = (address, values) =>
  request(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) });

/** Puts new HTML in an element, keeping the focus and what was unfolded or scrolled. */
function replace(element, html) {
  const [shown, next] = [element.querySelector(".working"), document.createElement("template")];
  next.innerHTML = html;
  const button = next.content.querySelector("[data-stop]");
  // A Stop button that was replaced between the press and the release would not be clicked.
  if (shown && button && shown.querySelector("[data-stop]").id === button.id) {
    for (const name of [".meter", ".so-far"]) shown.querySelector(name).replaceWith(next.content.querySelector(name));
    return;
  }
  const focused = document.activeElement.id;
  const nameOf = (details) => details.id || details.firstElementChild.textContent;
  const before = new Map([...element.querySelectorAll("details")].map(
    (each) => [nameOf(each), [each.open, each.querySelector(".scroll")?.scrollLeft]],
  ));
  element.replaceChildren(next.content);
  for (const each of element.querySelectorAll("details")) {
    const [open, scrolled] = before.get(nameOf(each)) ?? [each.open];
    each.open = open;
    if (scrolled) each.querySelector(".scroll").scrollLeft = scrolled;
  }
  if (focused && document.activeElement === document.body) byId(focused)?.focus();
}

export function problemElement(message) {
  return Object.assign(document.createElement("span"), { className: "problem", textContent: message });
}

export function clearProblems(within) {
  for (const each of within.querySelectorAll(".problem")) each.remove();
  for (const each of within.querySelectorAll("[aria-invalid]")) each.removeAttribute("aria-invalid");
}

export function showBeside(field, message) {
  const element = problemElement(message);
  element.id = `problem-${crypto.randomUUID()}`;
  element.setAttribute("role", "alert");
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-errormessage", element.id);
  field.closest(".field").append(element);
  for (let each = field.closest("details"); each; each = each.parentElement.closest("details")) each.open = true;
}

/** Shows each mistake beside its field, or else at the end of the form. */
export function showProblems(form, problems) {
  clearProblems(form);
  for (const { field: name, message } of problems) {
    const field = [...form.querySelectorAll(".field > [name]")].find(
      (each) => each.name === name || each.dataset.answers?.split(" ").includes(name),
    );
    if (field) showBeside(field, message);
    else form.querySelector(".problems").append(problemElement(message));
  }
}

/**
 * Applies a reply, and follows its job to the end. Gives the last reply, or null once `isCurrent` says that a newer
 * request has taken this one's place.
 */
export async function follow(first, isCurrent = () => true) {
  for (let reply = await first, panel = null; isCurrent(); reply = await request(reply.job)) {
    for (const [id, html] of Object.entries(reply.parts ?? {})) if (byId(id)) replace(byId(id), html);
    for (const [name, value] of Object.entries(reply.values ?? {})) {
      for (const field of document.getElementsByName(name)) field.value = value;
    }
    if (reply.address) history.replaceState(null, "", reply.address);
    if (reply.go) open(reply);
    if (!reply.job) {
      if (!reply.parts) panel?.replaceChildren();
      return reply;
    }
    if (!panel && !isCurrent.isQuiet) byId(Object.keys(reply.parts)[0])?.scrollIntoView({ block: "nearest" });
    panel = byId(Object.keys(reply.parts)[0]);
  }
  return null;
}

/** With `back`, the list that the user came from is opened again, with its filters. */
function open({ go, back }) {
  const wanted = new URL(go, location);
  location.assign(back && document.referrer.startsWith(wanted.href) ? document.referrer : wanted);
}

/** Gives a function that starts a request, and whose earlier requests no longer touch the page. */
export function latestOnly() {
  let count = 0;
  const start = (makeRequest) => {
    const mine = ++count;
    return follow(makeRequest(), Object.assign(() => mine === count, { isQuiet: true }));
  };
  return Object.assign(start, { drop: () => ++count });
}

/** Gives a function that runs steps one at a time, for edits that each build on the last. */
export function inTurn() {
  let last = Promise.resolve();
  return (step) => (last = last.then(step, step));
}

export async function submit(form, address, values) {
  if (form.ariaBusy === "true") return null;
  form.ariaBusy = "true";
  clearProblems(form);
  const reply = await follow(post(address, values));
  form.ariaBusy = null;
  if (form.isConnected) showProblems(form, reply.problems ?? []);
  return reply;
}

export const addressOf = (event) => event.submitter?.getAttribute("formaction") ?? event.target.getAttribute("action");

// A page's own script takes a form for itself with preventDefault.
window.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.getAttribute("method") === "get") return;
  event.preventDefault();
  submit(event.target, addressOf(event), valuesOf(event.target));
});

document.addEventListener("click", (event) => {
  const address = event.target.dataset?.stop;
  if (address) post(address, {});
});

for (const form of document.querySelectorAll("[data-at-once]")) submit(form, form.getAttribute("action"), valuesOf(form));

for (const form of document.querySelectorAll("[data-follow]")) {
  follow(request(form.dataset.follow)).then((reply) => showProblems(form, reply.problems ?? []));
}

for (const form of document.querySelectorAll("[data-on-change]")) {
  const ask = latestOnly();
  const update = async () => {
    const reply = await ask(() => post(form.dataset.onChange, valuesOf(form)));
    if (reply) showProblems(form, reply.problems ?? []);
  };
  form.querySelector("select").addEventListener("change", update);
  update();
}

// A report is as tall as its page, so that there is one scroll bar.
for (const frame of document.querySelectorAll("iframe")) {
  const fit = () => {
    const body = frame.contentDocument?.body;
    if (body) new ResizeObserver(() => (frame.style.height = `${body.scrollHeight + 2}px`)).observe(body);
  };
  frame.addEventListener("load", fit);
  fit();
}

// The cookie has the token now, and an address gets copied.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
