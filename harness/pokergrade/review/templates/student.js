// A student's page. A row is saved when it is left, and all are saved before moving on.
// A field's `defaultValue` is what the gradebook has, so it is unsaved when `value` differs.

const marking = document.querySelector("#marking");
const overall = document.querySelector("#overall");
const status = document.querySelector("#status");
const less = document.querySelector("#less");
const DRAFT = `draft of ${marking.dataset.student}`;
const BAD_VALUE = 422;

const rows = (root = marking) => [...root.querySelectorAll(".mark")];
const fields = row => [...row.querySelectorAll("[name]")];
const field = (row, name) => row.querySelector(`[name=${name}]`);
const isUnsaved = row => Object.keys(typed(row)).length > 0;

function typed(row) {
  const changed = fields(row).filter(each => each.value !== each.defaultValue);
  return Object.fromEntries(changed.map(each => [each.name, each.value]));
}

// What is typed but not stored outlives a reload of this tab.
function keepDraft() {
  for (const row of rows()) row.toggleAttribute("data-unsaved", isUnsaved(row));
  const edits = rows().filter(isUnsaved).map(row => [row.dataset.id, typed(row)]);
  if (edits.length) sessionStorage.setItem(DRAFT, JSON.stringify(edits));
  else sessionStorage.removeItem(DRAFT);
}

// It may have been meant for other code, so only the person's own word saves it.
function restoreDraft() {
  const edits = new Map(JSON.parse(sessionStorage.getItem(DRAFT)));
  for (const row of rows()) {
    const edit = edits.get(row.dataset.id) ?? {};
    for (const each of fields(row)) each.value = edit[each.name] ?? each.value;
    if (!isUnsaved(row)) continue;
    row.toggleAttribute("data-restored", true);
    complain(row, "You typed this earlier, and it is not saved. Does it still hold?");
  }
  keepDraft();
}

function complain(row, message) {
  const saveError = row.querySelector(".save-error");
  saveError.hidden = !message;
  saveError.firstElementChild.textContent = message.replaceAll("`", "");
  for (const each of fields(row)) each.ariaInvalid = Boolean(message) && each.name in typed(row);
}

function tell(whenWell) {
  const failed = marking.querySelector(".save-error:not([hidden])");
  status.textContent = failed ? "Not saved" : whenWell;
  status.classList.toggle("failed", Boolean(failed));
}

// Takes on what the gradebook now has, but for anything typed since `sent` was read from `saved`.
function renew(html, saved, sent) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const parts = new Map([...fresh.querySelectorAll("[data-live]")].map(p => [p.dataset.live, p]));
  for (const old of document.querySelectorAll("[data-live]")) {
    const part = parts.get(old.dataset.live);
    if (part && !part.isEqualNode(old)) old.replaceWith(part);
  }
  const stored = new Map(rows(fresh).map(row => [row.dataset.id, row]));
  for (const row of rows()) {
    const now = stored.get(row.dataset.id);
    if (now) row.className = now.className;
    else if (row === saved) row.remove();
    for (const each of now ? fields(row) : []) {
      const known = row === saved ? sent[each.name] : each.defaultValue;
      const kept = field(now, each.name)?.defaultValue ?? "";
      const value = each.value === known ? kept : each.value;
      if (each.defaultValue !== kept) each.defaultValue = kept;
      if (each.value !== value) each.value = value;
      each.placeholder = field(now, each.name)?.placeholder ?? each.placeholder;
    }
  }
}

// Resolves to the status of the answer, or to 0 when there was none.
async function send(row, more = {}) {
  const edit = { ...typed(row), ...more };
  const sent = Object.fromEntries(fields(row).map(each => [each.name, each.value]));
  let code = 200;
  let message = "";
  if (Object.keys(edit).length) {
    status.textContent = "Saving…";
    try {
      const answer = await fetch(location.href, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ basis: marking.dataset.basis, criterion: row.dataset.id, ...edit }),
      });
      const text = await answer.text();
      code = answer.status;
      if (answer.ok) renew(text, row, sent);
      else message = text;
    } catch {
      code = 0;
      message = "Not saved, as pokergrade review does not answer. Is it still running?";
    }
  }
  row.removeAttribute("data-restored");
  complain(row, message);
  keepDraft();
  tell(status.textContent && "Saved");
  return code;
}

// One thing at a time, so that edits are stored in the order in which they were made.
let turn = Promise.resolve();
let pending = 0;
function inTurn(work) {
  pending += 1;
  turn = turn.then(work).catch(reportError).finally(() => (pending -= 1));
}

const save = (row, more) => inTurn(() => send(row, more));

async function saveAll() {
  for (const row of rows().filter(isUnsaved)) {
    if (row.hasAttribute("data-restored")) continue;
    if (![200, BAD_VALUE].includes(await send(row))) break;
  }
  const left = rows().find(isUnsaved);
  left?.scrollIntoView({ block: "center" });
  return !left;
}

let leaving = false;
function go(id, first = async () => true) {
  inTurn(async () => {
    if (leaving || !((await saveAll()) && (await first()))) return;
    leaving = true;
    location.assign(document.getElementById(id).href);
  });
}

function done() {
  const looked = () => document.querySelector("[data-live=looked]").childElementCount > 0;
  go("next", async () => {
    if (looked() || (await send(overall, { confirm: true })) === 200) return true;
    overall.scrollIntoView({ block: "center" });
    return false;
  });
}

function write(box) {
  box.closest(".mark").toggleAttribute("data-writing", true);
  box.focus();
  if (box.name === "points") box.select();
}

// The arrow keys and the space bar then scroll the code.
const leaveBox = () => document.querySelector("#work").focus({ preventScroll: true });

function waitingMark(except) {
  const boxes = [...marking.querySelectorAll(".is-waiting [name=points]")];
  return boxes.find(each => each !== except && !each.value);
}

const accept = () => save(less.closest(".mark"), { points: less.value.trim() || "0", confirm: true });

const BUTTONS = {
  accept,
  save: row => save(row),
  confirm: row => save(row, { confirm: true }),
  withdraw: row => save(row, { points: "", comment: "" }),
  comment: row => write(field(row, "comment")),
  done,
  automatic(row) {
    field(row, "points").value = "";
    save(row);
  },
  discard(row) {
    for (const each of fields(row)) each.value = each.defaultValue;
    row.removeAttribute("data-restored");
    complain(row, "");
    keepDraft();
    tell("");
  },
  unfold(row, button) {
    const account = row.querySelector(".account");
    account.hidden = !account.hidden;
    button.ariaExpanded = !account.hidden;
  },
};

const KEYS = {
  n: () => go("next"),
  j: () => go("next"),
  p: () => go("previous"),
  k: () => go("previous"),
  q: () => go("list"),
  d: done,
  m: () => write(waitingMark() ?? field(marking, "points")),
  a: () => less && (less.focus(), less.select()),
  c: () => write(field(overall, "comment")),
};

function actionOf({ key, target, ctrlKey, metaKey, altKey, repeat, isComposing }) {
  if (isComposing || altKey || repeat) return null;
  if (ctrlKey || metaKey) return key === "Enter" ? KEYS.n : null;
  if (!target.matches("input, textarea")) return KEYS[key];
  if (key === "Escape") return leaveBox;
  if (key === "Enter" && target === less) return () => (accept(), leaveBox());
  if (key !== "Enter" || target.name !== "points") return null;
  return () => (waitingMark(target) ? write(waitingMark(target)) : leaveBox());
}

document.addEventListener("keydown", event => {
  const act = actionOf(event);
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("click", event => {
  const button = event.target.closest("[data-do]");
  if (button) return BUTTONS[button.dataset.do](button.closest(".mark"), button);
  const link = event.target.closest("a");
  if (link?.matches(".top a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(link.id);
  } else if (link?.hash) {
    document.querySelector(link.hash)?.closest("details")?.setAttribute("open", "");
  }
});

// Pressing a button must not first leave the box, which would save what is to be discarded.
marking.addEventListener("mousedown", event => {
  if (event.target.closest(".save-error button, .was button")) event.preventDefault();
});
marking.addEventListener("input", event => {
  event.target.closest(".mark").toggleAttribute("data-writing", true);
  keepDraft();
});
marking.addEventListener("focusin", ({ target }) => target.name === "points" && target.select());
marking.addEventListener("focusout", ({ target }) => {
  const row = target.closest(".mark");
  // Turning to another window is not the end of a sentence.
  if (!target.name || !document.hasFocus() || row.hasAttribute("data-restored")) return;
  save(row);
});

addEventListener("beforeunload", event => {
  if (rows().some(isUnsaved) || (pending && !leaving)) event.preventDefault();
});
addEventListener("pageshow", event => event.persisted && location.reload());

for (const file of document.querySelectorAll("details.file")) file.open = true;
restoreDraft();
tell("");
marking.querySelector("[data-restored], .is-flagged, .is-waiting")?.scrollIntoView({ block: "nearest" });
leaveBox();
