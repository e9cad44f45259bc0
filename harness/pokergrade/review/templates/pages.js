// Moves from page to page. The next is fetched here, and not by the browser, so that keys which
// are typed meanwhile can wait for it. Each page is a function that sets it up.

const PAGES = { students: studentsPage, student: studentPage, alike: alikePage };
const PAUSE_MS = 1500;
let page;
let listeners;
let shownAt;
let held = null;
let lastStray = -Infinity;
let pressed = null;

const address = (url = location) => url.pathname + url.search;
const isBox = element => element.matches("input:not([type=checkbox]), textarea, select");

function begin(url) {
  listeners?.abort();
  listeners = new AbortController();
  const { signal } = listeners;
  const on = (target, kind, act) => target?.addEventListener(kind, act, { signal });
  shownAt = address(new URL(url));
  page = PAGES[document.body.dataset.page](on);
}

function notify(message) {
  const notice = document.querySelector("#notice");
  notice.hidden = !message;
  notice.textContent = message.replaceAll("`", "");
}

// Resolves once no mouse button is down, since a row that moved under it would lose the click.
const released = () => pressed?.ended ?? Promise.resolve();

addEventListener("pointerdown", () => {
  if (pressed) return;
  const now = (pressed = {});
  now.ended = new Promise(resolve => {
    now.end = () => {
      if (pressed === now) pressed = null;
      setTimeout(resolve);
    };
  });
  setTimeout(now.end, 3000);
}, true);
for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => pressed?.end(), true);

// Goes to another page, unless this one cannot be left. `first` is a last thing to do here.
async function go(url, { first, push = true } = {}) {
  if (held) return;
  held = [];
  document.querySelector("#meanwhile").focus({ preventScroll: true });
  const main = document.querySelector("main");
  main.inert = true;
  const moves = ((await page.settle?.(first)) ?? true) || !push;
  if (moves && !(await show(url, push))) return location.assign(url);
  main.inert = false;
  if (!moves) document.activeElement.blur();
  const keys = held;
  held = null;
  // Back may have been pressed again meanwhile.
  if (address() !== shownAt) go(location.href, { push: false });
  if (moves && document.body.dataset.page === "student") replay(keys);
  else if (keys.length > 1) notify(`These keys were not used: ${keys.map(spelt).join("")}`);
}

const heldKeys = () => held.map(each => each.key);
const restKeys = () => (lastStray = performance.now());
const spelt = ({ key }) => (key.length === 1 ? key : " ");

async function show(url, push) {
  const answer = await fetch(url).catch(() => null);
  if (!answer?.ok) return false;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  fresh.querySelector("noscript").remove();
  if (push) history.pushState(null, "", url);
  document.title = fresh.title;
  listeners.abort();
  document.body.replaceWith(fresh.body);
  scrollTo(0, 0);
  begin(url);
  return true;
}

// Outside a box, a letter that is no shortcut starts a sentence, whose other letters are none either.
function actionOf(press) {
  const { key, target, timeStamp, ctrlKey, metaKey } = press;
  const act = page.actionOf(press);
  if (key === "Escape" || isBox(target)) lastStray = -Infinity;
  if (key.length > 1 || ctrlKey || metaKey || isBox(target)) return act;
  if (timeStamp - lastStray > PAUSE_MS && (act || !/\p{L}/u.test(key))) return act;
  lastStray = timeStamp;
  return () => page.onStray?.();
}

// A student is `unseen` until something has been typed for them.
function replay(keys) {
  let unseen = true;
  for (const press of keys) {
    const target = document.activeElement;
    const act = held ? () => held.push(press) : actionOf({ ...press, target, unseen });
    if (act) act();
    else if (isBox(target)) type(press.key);
    unseen &&= !isBox(target) && !/\d/.test(press.key);
  }
}

function type(key) {
  if (key === "Backspace") document.execCommand("delete");
  else if (["Enter", "\n"].includes(key)) document.execCommand("insertLineBreak");
  else if (key.length === 1) document.execCommand("insertText", false, key);
}

document.addEventListener("keydown", event => {
  const { key, target, timeStamp, shiftKey, repeat } = event;
  // Windows gives AltGr as Ctrl and Alt together.
  const isText = key.length === 1 && event.getModifierState("AltGraph");
  const [ctrlKey, metaKey, altKey] = [event.ctrlKey, event.metaKey, event.altKey].map(it => it && !isText);
  if (event.isComposing || (altKey && key.length > 1)) return;
  const press = { key, target, timeStamp, ctrlKey, metaKey, shiftKey };
  if (held) {
    const isTyped = key.length === 1 || ["Enter", "Tab", "Escape", "Backspace"].includes(key);
    if (!isTyped || ((ctrlKey || metaKey) && key !== "Enter")) return;
    if (!repeat) held.push(press);
    return event.preventDefault();
  }
  const act = repeat || altKey ? null : actionOf(press);
  if (!act) return;
  event.preventDefault();
  act();
});

// An accent, a paste or another script's letters come as text, and not as keys.
for (const kind of ["input", "compositionend"]) {
  document.addEventListener(kind, ({ target, isComposing, timeStamp }) => {
    if (target.id !== "meanwhile" || isComposing) return;
    held?.push(...target.value.split("").map(key => ({ key, timeStamp })));
    target.value = "";
  });
}

document.addEventListener("click", event => {
  const link = event.target.closest("a[href]");
  if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.getAttribute("href").startsWith("#")) {
    document.querySelector(link.hash)?.closest("details")?.setAttribute("open", "");
  } else {
    event.preventDefault();
    go(link.href);
  }
});

addEventListener("popstate", () => address() !== shownAt && go(location.href, { push: false }));
addEventListener("pageshow", event => event.persisted && location.reload());
begin(location.href);
