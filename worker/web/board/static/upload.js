// Lets files be dropped anywhere on the page; the browser would otherwise open them.

const input = document.querySelector("#files");
const zone = input.closest(".drop");
const holdsFiles = (event) => event.dataTransfer.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  zone.classList.add("over");
});

document.addEventListener("dragleave", () => zone.classList.remove("over"));

document.addEventListener("drop", (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  zone.classList.remove("over");
  input.files = event.dataTransfer.files;
  input.form.querySelector("button").focus();
});
