// The editor. The server redraws its cards; this keeps what the person was doing meanwhile.

const editor = document.querySelector(".editor");
if (editor) {
  let typedSinceDrawn = false;
  let saved = false;
  let kept, folds;

  editor.addEventListener("input", (event) => {
    if (!event.target.name || !event.target.closest("#drafts")) return;
    typedSinceDrawn = true;
    document.querySelector(".toasts").replaceChildren();
    // A picker changes which controls there are; anything else changes only the preview.
    htmx.trigger(editor, event.target.matches("select, [data-redraws]") ? "redraw" : "edited");
  });

  editor.addEventListener("htmx:before:request", (event) => {
    // An older preview would put its messages on controls that are about to be replaced.
    if (event.target === editor) document.getElementById("preview").dispatchEvent(new CustomEvent("htmx:abort"));
  });

  editor.addEventListener("htmx:after:request", (event) => {
    if (event.target !== editor) return;
    const { ctx } = event.detail;
    saved = Boolean(ctx.hx.redirect);
    const focused = document.activeElement;
    const typing = focused.id && focused.name && focused.matches("textarea, input[type=text]");
    const ahead = typing && !ctx.request.body.getAll(focused.name).includes(focused.value);
    folds = [...editor.querySelectorAll("#drafts details[open]")].map((fold) => fold.id);
    kept = ahead ? { id: focused.id, value: focused.value, caret: focused.selectionStart } : null;
  });

  editor.addEventListener("drawn", () => {
    for (const id of folds) document.getElementById(id)?.setAttribute("open", "");
    const refusal = document.getElementById("refusal");
    if (refusal) {
      toast(refusal.textContent, true);
      editor.querySelector(".draft [role=alert], .problem")?.scrollIntoView({ block: "nearest" });
    }
    const control = kept && document.getElementById(kept.id);
    if (control) {
      control.value = kept.value;
      control.setSelectionRange(kept.caret, kept.caret);
    }
    if (document.activeElement === document.body) {
      // The button that was pressed is gone, so the keyboard goes on from the first thing to fill in.
      const controls = [...editor.querySelectorAll("#pick-search, .draft.open :is(.arguments, .clauses) :is(select, textarea, input[type=text])")];
      const next = controls.find((one) => !one.value && one.checkVisibility()) ?? editor.querySelector(".draft.open .segments button");
      next.focus({ preventScroll: true });
    }
    typedSinceDrawn = Boolean(control);
    htmx.trigger(editor, "edited");
  });

  editor.addEventListener("htmx:finally:request", () => {
    for (const control of editor.querySelectorAll("[aria-describedby]")) {
      control.ariaInvalid = Boolean(document.getElementById(control.getAttribute("aria-describedby"))?.querySelector(".problem:not(.advice)"));
    }
  });

  addEventListener("beforeunload", (event) => {
    if (!saved && (typedSinceDrawn || editor.querySelector("[data-unsaved]"))) event.preventDefault();
  });
}
