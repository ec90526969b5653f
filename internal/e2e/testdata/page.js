// Finds things on a page as a person does: by the words on or beside them.
addEventListener("beforeunload", () => (person.leaving = true));

window.person = {
  find(words, selector) {
    const [, name, nth] = words.match(/^(.*?)(?: #(\d+))?$/s);
    const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
    const names = (e) => [e.ariaLabel, ...[...(e.labels ?? [])].map((label) => label.innerText), e.matches("select") ? "" : e.innerText].map(tidy);
    const shown = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.disabled);
    const exact = shown.filter((e) => names(e).includes(name));
    return (exact.length ? exact : shown.filter((e) => names(e).some((n) => n.startsWith(name))))[(nth ?? 1) - 1];
  },
  // The preview and polling never disturb the controls, so only other requests are waited for.
  idle: () => !person.leaving && document.readyState === "complete" && !document.querySelector("form.htmx-request, button.htmx-request, .htmx-swapping, .htmx-settling"),
  // Finding and clicking are one step, since parts of a page that load by themselves can move a control.
  click(words) {
    const e = this.idle() && this.find(words, "a, button, summary, input");
    if (!e) return false;
    e.scrollIntoView({ block: "center" });
    const box = e.getClientRects()[0];
    if (!e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return false;
    e.focus();
    e.click();
    return true;
  },
  focus(words) {
    const e = this.idle() && this.find(words, "input:not([type=checkbox]), textarea");
    e && (e.focus(), e.select());
    return Boolean(e);
  },
  choose(words, label) {
    const e = this.idle() && this.find(words, "select");
    const option = e && [...e.options].find((o) => o.text.startsWith(label) || o.text.endsWith(label));
    if (!option) return false;
    e.focus();
    option.selected = true;
    for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  },
  sees: (text) => document.body.innerText.replace(/\s+/g, " ").includes(text),
  async faults() {
    const { violations } = await axe.run();
    const faults = violations.map((v) => `${v.id}: ${v.nodes.slice(0, 3).map((n) => n.html.slice(0, 160) + " " + n.failureSummary).join(" | ")}`);
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
    return faults;
  },
};
