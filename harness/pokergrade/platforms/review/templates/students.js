// The list of students: search, and moving through it by key.

const search = document.querySelector("#search");
const count = document.querySelector("#count");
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

search?.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  for (const { row, text } of rows) row.hidden = !words.every(word => text.includes(word));
  count.textContent = words.length ? `${shown().length.toLocaleString("en")} found` : atFirst;
});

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
