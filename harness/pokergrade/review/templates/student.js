// A student's page: its keys, its buttons, and comments on lines of code.

function studentPage(on) {
  const LINE = "(line) ";
  const BETWEEN_LETTERS_MS = 250;
  const [main, marking, work, overall, less] = ["main", "#marking", "#work", "#overall", "#less"]
    .map(each => document.querySelector(each));
  const lines = new Map([...work.querySelectorAll("[data-at]")].map(line => [lineId(line), line]));
  const { send, inTurn, saveAll, update, restore, isBusy } = savingRows(marking, rowFor, placeRows);
  const save = (row, more) => inTurn(() => send(row, more));
  const visit = (id, first) => go(document.getElementById(id).href, { first });

  function lineId(line) {
    return `${LINE}${line.dataset.at}:${line.closest("[data-file]").dataset.file}`;
  }

  function rowFor(id) {
    if (rowOf(id) || !lines.has(id)) return rowOf(id);
    const row = document.querySelector("#line-comment").content.firstElementChild.cloneNode(true);
    row.dataset.id = id;
    lines.get(id).after(row);
    return row;
  }

  // A comment goes under its line, unless it was made on other code.
  function placeRows() {
    for (const row of marking.querySelectorAll(".mark.line:not(.is-flagged)")) {
      if (!row.contains(document.activeElement)) lines.get(row.dataset.id)?.after(row);
    }
  }

  function write(box) {
    box.closest(".mark").toggleAttribute("data-writing", true);
    box.focus();
    if (box.name === "points") box.select();
    else box.setSelectionRange(box.value.length, box.value.length);
  }

  // The arrow keys and the space bar then scroll the code.
  const leaveBox = () => work.focus({ preventScroll: true });

  function waitingMark(except) {
    const boxes = [...marking.querySelectorAll(".is-waiting [name=points]")];
    return boxes.find(each => each !== except && !each.value);
  }

  function done() {
    const looked = () => document.querySelector("[data-live=looked]").childElementCount > 0;
    visit("next", async () => {
      // A `d` that another letter follows at once is the start of a word.
      await new Promise(resolve => setTimeout(resolve, BETWEEN_LETTERS_MS));
      const [next] = heldKeys();
      if (/^\p{L}$/u.test(next ?? "") && !KEYS[next]) {
        restKeys();
        return false;
      }
      if (looked() || (await send(overall, { confirm: true })) === 200) return true;
      overall.scrollIntoView({ block: "center" });
      return false;
    });
  }

  const accept = () => save(less.closest(".mark"), { points: less.value.trim() || "0", confirm: true });
  const toggle = row => inTurn(() => send(row, { points: row.matches(".is-adjusted") ? "" : "0" }));

  const BUTTONS = {
    accept,
    toggle,
    done,
    save: row => save(row),
    confirm: row => save(row, { confirm: true }),
    unlook: row => save(row, { looked: false, confirm: true }),
    withdraw: row => save(row, { points: "", comment: "" }),
    comment: row => write(field(row, "comment")),
    edit: row => write(field(row.nextElementSibling, "comment")),
    level(row, button) {
      field(row, "points").value = button.value;
      inTurn(() => send(row, {}, { points: button.value }));
      write(field(row, "comment"));
    },
    automatic(row) {
      field(row, "points").value = "";
      save(row);
    },
    discard: row => inTurn(() => {
      for (const each of fields(row)) if (each.ariaInvalid === "true") each.value = each.defaultValue;
      row.removeAttribute("data-asking");
      return send(row);
    }),
    unfold(row, button) {
      const account = row.querySelector(".account");
      account.hidden = !account.hidden;
      button.ariaExpanded = !account.hidden;
    },
  };

  const KEYS = {
    n: () => visit("next"),
    j: () => visit("next"),
    p: () => visit("previous"),
    k: () => visit("previous"),
    q: () => visit("list"),
    d: done,
    m() {
      // Where a criterion is marked by hand, what follows was meant for that and for no other.
      const first = marking.querySelector(".mark-list [name=points]");
      const box = waitingMark() ?? (marking.querySelector("[data-by-hand]") ? null : first);
      if (box) return write(box);
      restKeys();
      notify("No mark waits here. To change one, choose its box.");
    },
    a: less && (() => (less.focus(), less.select())),
    c: () => write(field(overall, "comment")),
    x: () => write(document.querySelector("#new-deduction [name=comment]")),
    l() {
      const line = work.querySelector(".marked[data-at]") ?? work.querySelector("[data-at]");
      if (line) write(field(rowFor(lineId(line)), "comment"));
    },
  };

  // A deduction is saved whole. A new one's boxes are emptied at once, ready for another.
  function define(row) {
    const edit = typed(row);
    if (row.id) for (const each of fields(row)) each.value = "";
    inTurn(async () => {
      if ((await send(row, {}, edit)) === 200 || isUnsaved(row)) return;
      for (const each of fields(row)) Object.assign(each, { value: edit[each.name] ?? "", ariaInvalid: true });
    });
  }

  // After a mark comes its comment, so that what is typed next is never taken for shortcuts.
  function afterEnter(box) {
    const row = box.closest(".mark");
    if (row.matches(".definition")) {
      return box.name === "comment" ? write(field(row, "points")) : (define(row), leaveBox());
    }
    if (box === less) accept();
    return write((box !== less && waitingMark(box)) || field(row, "comment"));
  }

  function actionOf({ key, target, ctrlKey, metaKey, shiftKey, unseen }) {
    if (ctrlKey || metaKey) return key === "Enter" ? KEYS.n : null;
    if (!isBox(target)) {
      if (key === "d" && unseen) return () => notify("`d` came before this student was shown, so it was not used.");
      const row = /^[1-9]$/.test(key) && marking.querySelectorAll(".mark.deduction")[key - 1];
      return row ? () => toggle(row) : KEYS[key];
    }
    if (key === "Escape") return leaveBox;
    if (key === "Enter" && target.matches("input")) return () => afterEnter(target);
    const next = fields(target.closest(".mark")).find(each => each !== target);
    const isFirst = target === target.closest(".mark").querySelector("input, textarea");
    return key === "Tab" && !shiftKey && isFirst && next && target !== less ? () => write(next) : null;
  }

  on(document, "click", ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) return BUTTONS[button.dataset.do](button.closest(".mark"), button);
    const line = target.closest("[data-at]");
    if (line && target.matches("[data-at], b")) write(field(rowFor(lineId(line)), "comment"));
  });
  // Pressing a button must not first leave the box, which would save what is to be discarded.
  on(main, "mousedown", event => {
    if (event.target.closest(".save-error button, .was button, .levels button")) event.preventDefault();
  });
  on(main, "input", event => {
    event.target.closest(".mark").toggleAttribute("data-writing", true);
    update();
  });
  on(main, "focusin", ({ target }) => target.name === "points" && target.select());
  on(main, "focusout", ({ target, relatedTarget }) => {
    const row = target.closest(".mark");
    // Turning to another window is not the end of a sentence.
    if (!target.name || !document.hasFocus() || row.hasAttribute("data-asking")) return;
    if (row.matches(".definition")) {
      if (!row.contains(relatedTarget) && isUnsaved(row)) define(row);
    } else if (isUnsaved(row) || isBusy() || !row.querySelector(".save-error").hidden) {
      // The row's other box may have been typed in by then, and is saved when it is left.
      const finished = () => fields(row).filter(it => it !== document.activeElement && it.name in typed(row));
      inTurn(() => send(row, {}, Object.fromEntries(finished().map(it => [it.name, it.value]))));
    }
  });
  on(window, "beforeunload", event => isBusy() && event.preventDefault());

  for (const file of work.querySelectorAll("details.file")) file.open = true;
  placeRows();
  restore();
  // The reasons get fewer as marks are made, which must not move the rows below them.
  const reasons = marking.querySelector("#reasons");
  reasons.style.minHeight = `${reasons.offsetHeight}px`;
  main.querySelector("[data-asking], .is-flagged, .is-waiting")?.scrollIntoView({ block: "nearest" });
  leaveBox();

  return {
    actionOf,
    settle: (first = async () => true) => inTurn(async () => (await saveAll()) && first()),
    onStray: () => notify("That went in no box. Choose one, or press Esc to use the keys."),
  };
}
