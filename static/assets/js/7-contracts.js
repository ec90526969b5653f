// The form of a contract. Its text asks for a preview as it is typed, and every other field once it is settled.

on("input", "[data-replaces]", (text) => {
  const file = document.getElementById(text.dataset.replaces);
  if (file) file.value = "";
});

on("change", ".contract-form input", (input) => input.form.dispatchEvent(new Event("settled")));
