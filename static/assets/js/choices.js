// A select with data-shows leaves on show only those parts of its form whose data-for has its value.
function showChosen(select) {
  for (const part of select.form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(select.value);
}

on("change", "[data-shows]", showChosen);
document.querySelectorAll("[data-shows]").forEach(showChosen);
