// The claim page from the keyboard. Every key presses a control that works without this script.

const lines = [...document.querySelectorAll(".line")];

// Only the focused line takes an answer, so a stray key cannot change one that is out of mind.
const focused = () => document.activeElement.closest(".line");
const isTyping = () => document.activeElement.matches("input, select, textarea");

function focus(line) {
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

// Past the last line of a page, the keys carry on to the next page.
function move(forwards, selector = ".line") {
  const order = forwards ? lines : lines.toReversed();
  const line = order.slice(order.indexOf(focused()) + 1).find((each) => each.matches(selector));
  if (line) focus(line);
  else document.querySelector(`a[rel=${forwards ? "next" : "prev"}]`)?.click();
}

function correct() {
  const correction = focused()?.querySelector(".correction");
  if (!correction) return;
  correction.open = true;
  correction.querySelector("select").focus();
}

function cancel() {
  const correction = focused()?.querySelector(".correction[open]");
  if (!correction) return;
  focus(focused());
  correction.querySelector("form").reset();
  correction.open = false;
}

const actions = {
  j: () => move(true),
  k: () => move(false),
  n: () => move(true, ".flagged"),
  c: correct,
  "]": () => document.querySelector("#next-claim")?.click(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") return cancel();
  if (isTyping()) return;
  if (Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    actions[event.key]();
  } else if (/^[1-9ua]$/.test(event.key) && !event.repeat) {
    focused()?.querySelector(`[data-key="${event.key}"]`)?.click();
  }
});

// A double click would send a second answer, and be told that the first had made it stale.
document.addEventListener("submit", (event) => {
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = "true";
  // The reviewer may stop the request, or come back to this page as it was left.
  setTimeout(() => (document.body.ariaBusy = null), 3000);
});

// The next revision is laid out differently, so its focused line decides where it scrolls to.
history.scrollRestoration = document.querySelector("[http-equiv=refresh]") ? "manual" : "auto";

for (const hint of document.querySelectorAll(".keys, .button kbd")) hint.hidden = false;
