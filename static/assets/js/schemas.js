// The schema editor. Typing, and each redrawing of its controls, asks for a new preview.

const schemaEditor = document.getElementById("schema-editor");
if (schemaEditor) {
  const source = document.getElementById("schema-source");
  let unsaved = false;

  const edited = () => {
    unsaved = true;
    schemaEditor.dispatchEvent(new Event("edited"));
  };
  source.addEventListener("input", edited);
  new MutationObserver(edited).observe(source, { childList: true });

  schemaEditor.addEventListener("htmx:after:request", (event) => {
    if (event.detail.ctx.hx.redirect) unsaved = false;
  });

  addEventListener("beforeunload", (event) => {
    if (unsaved) event.preventDefault();
  });
}
