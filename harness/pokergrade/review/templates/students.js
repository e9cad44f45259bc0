// The list of students: search, and moving through it by key.

function studentsPage(on) {
  const [list, search, count, more] = ["students", "search", "count", "more"]
    .map(id => document.getElementById(id));
  if (!list) return { actionOf: () => null };
  const atOnce = Number(list.dataset.atOnce);
  const atFirst = count.textContent;
  const kept = `search of the ${list.dataset.among}`;
  const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const students = [...list.children].map(row => ({ row, text: plain(row.textContent) }));
  const shown = () => [...list.querySelectorAll("li:not([hidden]) > a")];

  function step(by) {
    const links = shown();
    links[Math.max(links.indexOf(document.activeElement) + by, 0)]?.focus();
  }

  function filter(most) {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    let found = 0;
    for (const { row, text } of students) {
      const hidden = !words.every(word => text.includes(word)) || ++found > most;
      if (row.hidden !== hidden) row.hidden = hidden;
    }
    more.hidden = found <= most;
    count.textContent = words.length ? `${found.toLocaleString("en")} found` : atFirst;
    sessionStorage.setItem(kept, search.value);
  }

  on(search, "input", () => filter(atOnce));
  on(more, "click", () => filter(shown().length + atOnce));
  search.value = sessionStorage.getItem(kept) ?? "";
  if (search.value) filter(atOnce);

  const IN_SEARCH = {
    Enter: () => shown()[0]?.click(),
    ArrowDown: () => step(1),
    Escape: () => search.blur(),
  };
  const KEYS = {
    "/": () => (search.focus(), search.select()),
    n: () => step(1),
    j: () => step(1),
    p: () => step(-1),
    k: () => step(-1),
  };

  function actionOf({ key, target, ctrlKey, metaKey }) {
    if (ctrlKey || metaKey) return null;
    if (key === "Enter" && target === document.body) {
      return () => ((!search.value && document.querySelector("#start")) || shown()[0])?.click();
    }
    return (target === search ? IN_SEARCH : KEYS)[key];
  }

  return { actionOf };
}
