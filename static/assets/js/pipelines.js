// Typing redraws a pipeline's graph, a node or a problem leads to its line, and a node lights its arrows.

on("input", ".pipeline-form :is(textarea, [type=text])", (box) => box.form.dispatchEvent(new Event("typed")));

on("click", ".pipeline-form [data-line]:not([data-line=''])", (place) => {
  const spec = place.closest("form").querySelector("textarea");
  const lines = spec.value.split("\n").slice(0, Number(place.dataset.line));
  const end = lines.join("\n").length;
  spec.focus();
  spec.setSelectionRange(end - lines.at(-1).length, end);
  spec.scrollTop = (lines.length - 3) * parseFloat(getComputedStyle(spec).lineHeight);
});

on("pointerover", ".graph *", (part) => {
  const node = part.closest(".node")?.dataset.node;
  for (const edge of part.closest(".graph").querySelectorAll(".edge")) edge.classList.toggle("lit", edge.dataset.ends.split(" ").includes(node));
});
