// Lists too long to send with a page, and the state of a SQL warehouse.

let suggesting;

for (const type of ["focusin", "input"]) {
  on(type, "[data-suggests]", (input) => {
    clearTimeout(suggesting);
    suggesting = setTimeout(async () => {
      const typed = input.value;
      const response = await fetch(`${input.dataset.suggests}?q=${encodeURIComponent(typed)}`, { headers: { "HX-Request": "true" } });
      const options = await response.text();
      if (response.ok && typed === input.value && input.list) input.list.innerHTML = options;
    }, 120);
  });
}

const warehouseBanner = document.getElementById("warehouse-starting");

if (warehouseBanner) {
  setInterval(async () => {
    const waiting = document.querySelector(".htmx-request, progress");
    const state = waiting && (await fetch("/warehouse").then((response) => response.json()).catch(() => null));
    warehouseBanner.hidden = !state?.starting;
  }, 3000);
}
