// Students side by side, and one change for all who are ticked.

function alikePage(on) {
  const form = document.querySelector("#bulk");
  const [apply, all, undo] = ["apply", "all", "undo"].map(id => document.getElementById(id));
  const ticks = [...document.querySelectorAll("[data-basis]")];
  const controls = [...(form?.querySelectorAll("[name]") ?? [])];
  const draft = `draft of ${document.title}`;
  const ticked = () => ticks.filter(each => each.checked);
  const valueOf = each => (each.type === "checkbox" ? each.checked : each.value);
  const values = () => Object.fromEntries(controls.map(each => [each.name, valueOf(each)]));

  function update() {
    const count = ticked().length;
    apply.textContent = `Give to ${count} student${count === 1 ? "" : "s"}`;
    all.checked = count === ticks.length;
    form.querySelector("#new").hidden = values().deduction !== "new";
    const unticked = ticks.filter(each => !each.checked).map(each => each.value);
    sessionStorage.setItem(draft, JSON.stringify({ values: values(), unticked }));
  }

  async function post(button, url, edit) {
    if (button.disabled) return;
    button.disabled = true;
    const headers = { "Content-Type": "application/json" };
    const answer = await fetch(url, { method: "POST", headers, body: JSON.stringify(edit) }).catch(() => null);
    if (!answer?.ok) {
      button.disabled = false;
      return notify((await answer?.text()) ?? "Not saved, as pokergrade review does not answer.");
    }
    const { batch, warnings } = await answer.json();
    sessionStorage.removeItem(draft);
    const next = new URL(location.href);
    next.searchParams.set("batch", batch);
    history.replaceState(null, "", next);
    await go(next.href, { push: false });
    notify([batch ? "" : "Undone.", ...warnings].join(" ").trim());
  }

  function give() {
    const students = Object.fromEntries(ticked().map(each => [each.value, each.dataset.basis]));
    post(apply, location.href, { ...values(), students });
  }

  on(undo, "click", () => post(undo, undo.dataset.url, {}));
  if (form) {
    const kept = JSON.parse(sessionStorage.getItem(draft));
    for (const each of controls) {
      const key = each.type === "checkbox" ? "checked" : "value";
      each[key] = kept?.values[each.name] ?? each[key];
    }
    for (const each of ticks) each.checked &&= !kept?.unticked.includes(each.value);
    on(all, "input", () => ticks.forEach(each => (each.checked = all.checked)));
    on(document, "input", update);
    on(apply, "click", give);
    update();
  }

  function actionOf({ key, target, ctrlKey, metaKey }) {
    if (ctrlKey || metaKey) return key === "Enter" && form ? give : null;
    return key === "q" && !isBox(target) ? () => go(document.querySelector("#list").href) : null;
  }

  return { actionOf };
}
