// A comment that has been typed and not sent is unsaved work too.

let lastSent;

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  lastSent = ctx.hx.redirect || ctx.hx.refresh ? ctx.sourceElement : null;
});

addEventListener("beforeunload", (event) => {
  const unsent = (box) => box.value.trim() && box.form !== lastSent;
  if ([...document.querySelectorAll("[name=body], #decision-comment")].some(unsent)) event.preventDefault();
});
