// Brings the marked clause of each printed page into view, once the page has loaded.

for (const sheet of document.querySelectorAll(".sheet:has(rect)")) {
  const image = sheet.querySelector("img");
  const mark = sheet.querySelector("rect");
  const frame = sheet.closest(".window");
  const show = () => {
    sheet.classList.remove("loading");
    if (!frame) return mark.scrollIntoView({ block: "center" });
    frame.scrollTop = mark.y.baseVal.value * sheet.offsetHeight - frame.clientHeight / 3;
    frame.scrollLeft = mark.x.baseVal.value * sheet.offsetWidth - 16;
  };
  sheet.classList.add("loading");
  if (image.complete && image.naturalWidth) show();
  image.addEventListener("load", show);
  image.addEventListener("error", () => (frame ?? sheet).remove()); // The words are shown too.
}

document.querySelector("[aria-invalid]")?.focus();
