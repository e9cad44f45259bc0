// The rows of a student's page, each of which is saved when it is left.
// A field's `defaultValue` is what the gradebook has, so it is unsaved when `value` differs.

const BAD_VALUE = 422;
const CHANGED_ELSEWHERE = 412;
const rows = (root = document) => [...root.querySelectorAll(".mark")];
const rowOf = id => rows().find(row => row.dataset.id === id);
const fields = row => [...row.querySelectorAll("[name]")];
const field = (row, name) => row.querySelector(`[name=${name}]`);
const isUnsaved = row => Object.keys(typed(row)).length > 0;

function typed(row) {
  const changed = fields(row).filter(each => each.value !== each.defaultValue);
  return Object.fromEntries(changed.map(each => [each.name, each.value]));
}

// `blamed` has the fields that Discard would put back.
function complain(row, message, blamed = typed(row)) {
  const saveError = row.querySelector(".save-error");
  saveError.hidden = !message;
  saveError.firstElementChild.textContent = message.replaceAll("`", "");
  for (const each of fields(row)) each.ariaInvalid = Boolean(message) && each.name in blamed;
}

// Takes on what the gradebook now has, but for anything typed since `sent` was read from `saved`.
// It gives the rows that somebody else has changed.
function renew(fresh, saved, sent) {
  const parts = new Map([...fresh.querySelectorAll("[data-live]")].map(p => [p.dataset.live, p]));
  for (const old of document.querySelectorAll("[data-live]")) {
    const part = parts.get(old.dataset.live);
    if (part && !part.isEqualNode(old)) old.replaceWith(part.cloneNode(true));
  }
  const stored = new Map(rows(fresh).map(row => [row.dataset.id, row]));
  const others = [];
  for (const row of rows()) {
    const now = stored.get(row.dataset.id);
    stored.delete(row.dataset.id);
    if (!now && row === saved && fields(row).every(each => each.value === sent[each.name])) row.remove();
    if (!now) continue;
    // A row that has been typed in must still find, when it is saved, that it was changed.
    if (row !== saved && now.dataset.seen !== row.dataset.seen && !isUnsaved(row)) others.push(row);
    if (row === saved || !isUnsaved(row)) row.dataset.seen = now.dataset.seen;
    row.className = now.className;
    for (const each of fields(row)) {
      const known = row === saved ? sent[each.name] : each.defaultValue;
      const kept = field(now, each.name)?.defaultValue ?? "";
      const value = each.value === known ? kept : each.value;
      const isWhole = each === document.activeElement && each.selectionEnd - each.selectionStart > 0;
      if (each.defaultValue !== kept) each.defaultValue = kept;
      if (each.value !== value) each.value = value;
      if (isWhole && each.selectionStart === each.selectionEnd) each.select();
      each.placeholder = field(now, each.name)?.placeholder ?? each.placeholder;
    }
  }
  for (const row of stored.values()) {
    document.querySelector(`[data-rows=${row.parentElement.dataset.rows}]`)?.append(row);
  }
  return others;
}

// `rowFor` gives the row of an id, making it if need be. `afterwards` follows each save.
function savingRows(marking, rowFor, afterwards) {
  const status = document.querySelector("#status");
  const draft = `draft of ${marking.dataset.student}`;
  let turn = Promise.resolve();
  let pending = 0;
  let hasSaved = false;

  // What is typed but not stored outlives a reload of this tab.
  function update() {
    for (const row of rows()) row.toggleAttribute("data-unsaved", isUnsaved(row));
    const edits = rows().filter(isUnsaved).map(row => [row.dataset.id, typed(row)]);
    if (edits.length) sessionStorage.setItem(draft, JSON.stringify(edits));
    else sessionStorage.removeItem(draft);
    const failed = document.querySelector(".save-error:not([hidden])");
    const state = edits.length ? "Editing…" : hasSaved ? "Saved" : "";
    status.textContent = pending ? "Saving…" : failed ? "Not saved" : state;
    status.classList.toggle("failed", status.textContent === "Not saved");
  }

  // It may have been meant for other code, so only the person's own word saves it.
  function restore() {
    for (const [id, edit] of JSON.parse(sessionStorage.getItem(draft)) ?? []) {
      const row = rowFor(id);
      for (const each of row ? fields(row) : []) each.value = edit[each.name] ?? each.value;
      if (row && isUnsaved(row)) ask(row, "You typed this earlier, and it is not saved. Does it still hold?");
    }
    update();
  }

  function ask(row, question, blamed) {
    row.toggleAttribute("data-asking", true);
    complain(row, question, blamed);
  }

  async function post(row, edit) {
    const about = { basis: marking.dataset.basis, criterion: row.dataset.id, seen: row.dataset.seen };
    try {
      const headers = { "Content-Type": "application/json" };
      const answer = await fetch(marking.dataset.url, { method: "POST", headers, body: JSON.stringify({ ...about, ...edit }) });
      return [answer.status, await answer.text()];
    } catch {
      return [0, "Not saved, as pokergrade review does not answer. Is it still running?"];
    }
  }

  // Resolves to the status of the answer, or to 0 when there was none.
  async function send(row, more = {}, only = null) {
    const edit = only ?? { ...typed(row), ...more };
    const values = fields(row).map(each => [each.name, each.name in edit ? (only?.[each.name] ?? each.value) : each.defaultValue]);
    if (!Object.keys(edit).length) {
      await released();
      if (!isUnsaved(row)) complain(row, "");
      return 200;
    }
    const [code, text] = await post(row, edit);
    // A bad mark must not keep a good comment from being saved.
    const isBadMark = code === BAD_VALUE && "points" in edit && !row.matches(".definition");
    if (isBadMark && "comment" in edit) await send(row, {}, { comment: edit.comment });
    await released();
    row.removeAttribute("data-asking");
    if (code !== 200 && code !== CHANGED_ELSEWHERE) {
      complain(row, text, isBadMark ? { points: true } : typed(row));
      return code;
    }
    const fresh = new DOMParser().parseFromString(text, "text/html");
    const clash = fresh.querySelector("#clash")?.textContent;
    const sent = clash ? fields(row).map(each => [each.name, each.defaultValue]) : values;
    const others = renew(fresh, row, Object.fromEntries(sent)).filter(() => !row.matches(".definition"));
    const names = others.map(each => each.dataset.title).join(", ");
    const elsewhere = names && `Changed in another tab or by another marker, and now shown here: ${names}.`;
    notify([fresh.querySelector("#unwritten")?.textContent, elsewhere].filter(Boolean).join(" "));
    if (clash) ask(row, clash, edit);
    else if (!fields(row).some(it => it.ariaInvalid === "true" && it.name in typed(row))) complain(row, "");
    hasSaved ||= !clash;
    afterwards();
    return code;
  }

  // One thing at a time, so that edits are stored in the order in which they were made.
  function inTurn(work) {
    pending += 1;
    const done = turn.then(work);
    turn = done.catch(reportError).finally(() => {
      pending -= 1;
      update();
    });
    update();
    return turn.then(() => done).catch(() => false);
  }

  async function saveAll() {
    for (const row of rows().filter(isUnsaved)) {
      if (row.hasAttribute("data-asking")) continue;
      if (![200, BAD_VALUE].includes(await send(row))) break;
    }
    const left = rows().find(isUnsaved);
    left?.scrollIntoView({ block: "center" });
    return !left;
  }

  return { send, inTurn, saveAll, update, restore, isBusy: () => pending > 0 || rows().some(isUnsaved) };
}
