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

// Lineage that is wider than the window starts at the table whose page it is.
for (const own of document.querySelectorAll(".graph .node.own")) {
  const [node, graph] = [own, own.closest(".graph")].map((part) => part.getBoundingClientRect());
  own.closest(".graph").scrollBy(node.left + node.width / 2 - graph.left - graph.width / 2, 0);
}

on("pointerover", ".graph *", (part) => {
  const node = part.closest(".node")?.dataset.node;
  for (const edge of part.closest(".graph").querySelectorAll(".edge")) edge.classList.toggle("lit", edge.dataset.ends.split(" ").includes(node));
});
