// The form of a contract. Its text asks for a preview as it is typed, and every other field once it is settled.

on("input", "[data-replaces]", (text) => {
  const file = document.getElementById(text.dataset.replaces);
  if (file) file.value = "";
});

// A small file moves into the text box, where its problems can be fixed. A manifest stays a file.
on("change", "[data-fills]", async (input) => {
  const [file] = input.files;
  const box = document.getElementById(input.dataset.fills);
  const text = file?.size < 512 * 1024 ? await file.text() : "";
  const fits = text && !/\uFFFD|"dbt_schema_version"/.test(text);
  box.value = fits ? text : "";
  input.form.elements.filename.value = file?.name ?? "";
  if (fits) input.value = "";
  input.form.dispatchEvent(new Event("settled"));
});

on("change", ".contract-form input:not([data-fills])", (input) => input.form.dispatchEvent(new Event("settled")));
