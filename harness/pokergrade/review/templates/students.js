// The list of students: search, and moving through it by key.

const search = document.querySelector("#search");
const count = document.querySelector("#count");
const more = document.querySelector("#more");
const atOnce = Number(document.querySelector("#students")?.dataset.atOnce);
const atFirst = count?.textContent;
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...document.querySelectorAll("#students > li")].map(row => ({
  row,
  text: plain(row.textContent),
}));
const shown = () => [...document.querySelectorAll("#students > li:not([hidden]) > a")];

function step(by) {
  const links = shown();
  links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
}

function filter(most) {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  let found = 0;
  for (const { row, text } of rows) {
    const hidden = !words.every(word => text.includes(word)) || ++found > most;
    if (row.hidden !== hidden) row.hidden = hidden;
  }
  more.hidden = found <= most;
  count.textContent = words.length ? `${found.toLocaleString("en")} found` : atFirst;
}

search?.addEventListener("input", () => filter(atOnce));
more?.addEventListener("click", () => filter(shown().length + atOnce));

const IN_SEARCH = {
  Enter: () => shown()[0]?.click(),
  ArrowDown: () => step(1),
  Escape: () => search.blur(),
};
const KEYS = {
  "/": () => search?.focus(),
  n: () => step(1),
  j: () => step(1),
  p: () => step(-1),
  k: () => step(-1),
};

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  let act = (event.target === search ? IN_SEARCH : KEYS)[event.key];
  if (event.key === "Enter" && event.target === document.body) {
    act = () => (document.querySelector("#start") ?? shown()[0])?.click();
  }
  if (!act) return;
  event.preventDefault();
  act();
});
