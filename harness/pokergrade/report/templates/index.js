// Sorts and filters the table of students. The page is whole without this.
"use strict";

// Set before the table is read, so that the browser lays out only its first rows.
document.documentElement.classList.add("script", "paged");

document.addEventListener("DOMContentLoaded", () => {
  const PAGE = 100; // As in the style sheet.
  const [body, text, held, state, count, all] = ["marks", "text", "held", "state", "count", "all"]
    .map((id) => document.getElementById(id));
  if (!body) return;

  const page = document.documentElement.classList;
  const headings = [...document.querySelectorAll("thead th")];
  const folded = (words) => words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const students = [...body.rows].map((row) => ({
    row,
    name: folded([...row.querySelectorAll("a, .id")].map((part) => part.textContent).join(" ")),
    held: row.dataset.held.split(" "),
    states: [...row.querySelectorAll(".tag")].map((tag) => tag.textContent),
  }));
  let ordered = students;
  let matching = students;

  function tell() {
    const cut = page.contains("paged") && matching.length > PAGE;
    const [found, whole] = [matching, students].map((list) => list.length.toLocaleString("en"));
    const some = matching.length < students.length ? `${found} of ${whole}` : whole;
    const noun = students.length === 1 ? "student" : "students";
    count.textContent = `${some} ${noun}${cut ? `, the first ${PAGE} shown` : ""}`;
    all.hidden = !cut;
  }

  const remember = () => history.replaceState([text.value, held.value, state.value], "");

  function show() {
    remember();
    const words = folded(text.value).split(/[\s,]+/);
    matching = ordered.filter((student) =>
      words.every((word) => student.name.includes(word))
      && (!held.value || student.held.includes(held.value))
      && (!state.value || student.states.includes(state.value)));
    page.add("paged");
    body.replaceChildren();
    for (const student of matching) body.append(student.row);
    body.closest(".heatmap").scrollTop = 0;
    tell();
  }

  // What a column is sorted by, or null for a cell with nothing in it, which always goes last.
  function key(student, place, column) {
    if (column === 0) return place;
    const cell = student.row.cells[column];
    const number = parseFloat(cell.dataset.key ?? cell.textContent);
    return Number.isNaN(number) ? null : number;
  }

  function sort(heading, column) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const each of headings) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    ordered = students
      .map((student, place) => [key(student, place, column), student])
      .sort(([a], [b]) => (a === null) - (b === null) || sign * (a - b))
      .map(([, student]) => student);
    show();
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sort(heading, column));
  });
  for (const control of [text, held, state]) control.addEventListener("input", show);
  for (const shortcut of document.querySelectorAll("button[data-held], a[data-state]")) {
    shortcut.addEventListener("click", () => {
      text.value = "";
      held.value = shortcut.dataset.held ?? "";
      state.value = shortcut.dataset.state ?? "";
      show();
      document.getElementById("students").scrollIntoView();
      (held.value ? held : state).focus({ preventScroll: true });
    });
  }
  all.addEventListener("click", () => {
    page.remove("paged");
    tell();
    body.rows[PAGE].querySelector("a").focus();
  });
  // The filter is kept in the browser's history, so that it is still there after Back.
  const kept = history.state;
  addEventListener("hashchange", remember);
  if (kept) [text.value, held.value, state.value] = kept;
  if (kept?.some(Boolean)) show();
  tell();
});
