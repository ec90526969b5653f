// A refused request leaves the page, and what was typed, as it is. Its problems go beside their fields.

function toast(message, trouble) {
  const note = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  note.querySelector("span").textContent = message;
  note.classList.toggle("trouble", Boolean(trouble));
  document.querySelector(".toasts").replaceChildren(note);
  if (!trouble) setTimeout(() => note.remove(), 5000);
}

function clearProblems(form) {
  for (const note of form.querySelectorAll(".problem.sent")) {
    form.querySelector(`[aria-describedby="${note.id}"]`)?.removeAttribute("aria-invalid");
    note.remove();
  }
}

let problemCount = 0;

function showProblem(form, problem, link) {
  const note = Object.assign(document.createElement("p"), {
    id: `problem-${++problemCount}`, className: "problem sent", role: "alert", textContent: problem.message,
  });
  if (link) note.append(" ", Object.assign(document.createElement("a"), { href: link, textContent: "See what changed" }));
  const control = problem.field && form.querySelector(`[name="${CSS.escape(problem.field)}"]:not([type=hidden])`);
  (control?.closest(".field, .bulk") ?? form.querySelector(".bulk") ?? form).append(note);
  if (control) {
    control.ariaInvalid = "true";
    control.setAttribute("aria-describedby", note.id);
    control.focus();
  }
}

const silence = "The studio did not answer. What you typed is still here: try again.";

document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const form = ctx.sourceElement.closest("form:not(.editor, .search, .filters)");
  if (form) clearProblems(form);
  if (!ctx.response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    if (ctx.response.status >= 400) {
      event.preventDefault(); // a proxy's own page, which htmx would swap in
      toast(silence, true);
    } else if (form?.matches("[data-resets]")) form.reset();
    return;
  }
  event.preventDefault();
  const refusal = JSON.parse(ctx.text);
  if (!form) return toast(refusal.detail, true);
  for (const problem of refusal.errors ?? [{ message: refusal.detail }]) showProblem(form, problem, refusal.changes);
  // The refusal of a click may be folded away, or far from the button. That of a preview must not move the page.
  const first = ctx.sourceElement.matches("form, button") && form.querySelector(".problem.sent");
  if (!first) return;
  first.closest("details")?.setAttribute("open", "");
  first.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:error", () => toast(silence, true));

for (const note of document.querySelectorAll(".toasts .toast:not(.trouble)")) setTimeout(() => note.remove(), 5000);
