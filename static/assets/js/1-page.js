// What every page does. Behaviour hangs on data- attributes, since the pages allow no inline script.
"use strict";

// on handles an event for present and future elements that match a selector.
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `dq_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

on("click", "[data-menu]", (button) => {
  button.ariaExpanded = document.querySelector(".sidebar").classList.toggle("open");
});

// A short window scrolls the sidebar, and a narrow one the tabs. Either starts at its current link.
for (const link of document.querySelectorAll(".sidebar [aria-current], .tabs [aria-current]")) {
  const [list, box] = [link.parentElement, link.getBoundingClientRect()];
  list.scrollBy(Math.max(box.right - list.getBoundingClientRect().right, 0), Math.max(box.bottom - list.getBoundingClientRect().bottom, 0));
}

on("click", "[data-dismiss]", (button) => button.closest(button.dataset.dismiss).remove());

on("click", "[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  toast("Copied.");
});

on("click", "[data-comment]", (button) => {
  const form = document.getElementById("comment-form").content.firstElementChild.cloneNode(true);
  form.elements.anchor.value = button.dataset.comment;
  button.parentElement.after(form);
  htmx.process(form);
  form.elements.body.focus();
});

// A "tick all" box rules the items within its scope.
on("change", "[data-all], [data-item]", (box) => {
  if (box.matches("[data-all]")) {
    for (const item of box.closest(box.dataset.all).querySelectorAll("[data-item], [data-all]")) item.checked = box.checked;
  }
  box.form.querySelector("[data-ticked]").textContent = `${box.form.querySelectorAll("[data-item]:checked").length} selected`;
});

// An item with a data-name is a check. It matches by the starts of words, so "if" does not find "different".
on("input", "[data-narrows]", (input) => {
  const typed = input.value.trim().toLowerCase();
  for (const item of document.getElementById(input.dataset.narrows).querySelectorAll("[data-words]")) {
    const { words, name } = item.dataset;
    const has = (word) => ` ${words.toLowerCase()}`.includes(name ? ` ${word}` : word);
    item.hidden = !typed.split(/\s+/).every(has) && !(typed.includes("_") && name?.includes(typed));
  }
});

// The answer to a search that is under way would undo a tick, so the search is sent again.
on("change", ".htmx-request:is(.ticks, .places)", (list) => {
  document.querySelector(`[data-searches][hx-target="#${list.id}"]`).dispatchEvent(new Event("again"));
});

// What is ticked may lie far down a long list.
function nameTheChosen() {
  for (const line of document.querySelectorAll("[data-chosen]")) {
    const names = [...document.querySelectorAll(`#${line.dataset.chosen} :checked`)].map((box) => box.value);
    line.textContent = `Chosen: ${names.slice(0, 5).join(", ")}${names.length > 5 ? ` and ${names.length - 5} more` : ""}`;
    line.hidden = !names.length;
  }
}

nameTheChosen();
on("change", ".places", nameTheChosen);

// Enter in a search box must not send the form around it.
on("keydown", "[data-narrows], [data-searches]", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  document.getElementById(input.dataset.narrows)?.querySelector(":is(button, a):not([hidden])")?.click();
});

on("keydown", ".search", (search, event) => {
  const stops = [...search.querySelectorAll("input, a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") document.activeElement.blur();
  if (!step) return;
  event.preventDefault();
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});

function closePopups(except) {
  for (const popup of document.querySelectorAll(".popup[open]")) popup.open = popup.contains(except);
}

document.addEventListener("click", (event) => closePopups(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closePopups(null);
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector(".search input")?.focus();
  }
});
