// Shortcuts for the queue. Without them, every control still works.

const links = [...document.querySelectorAll(".rows th a")];
const steps = { j: 1, k: -1 };

document.querySelector(".keys")?.removeAttribute("hidden");

// The keys move the focus, so Enter and a screen reader follow without any help.
document.addEventListener("keydown", (event) => {
  const step = steps[event.key];
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!step || modified || event.target.closest("input, select, textarea")) return;
  const current = links.indexOf(document.activeElement);
  links[current < 0 ? 0 : current + step]?.focus();
  event.preventDefault();
});

// Arrow keys change a list at every step, so only a choice made by pointer is applied at once.
const filters = document.querySelector(".filters");
let byPointer = false;
filters?.addEventListener("pointerdown", () => (byPointer = true));
filters?.addEventListener("keydown", () => (byPointer = false));
filters?.addEventListener("change", (event) => {
  if (byPointer && event.target.matches("select")) filters.requestSubmit();
});
