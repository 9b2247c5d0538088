// The keys of Present, as a lecturer's clicker sends them. Each presses one of the page's own controls.
const isPresenting = () => document.documentElement.classList.contains("fnn-presenting");
const button = (key) => document.querySelector(`.st-key-${key} button`);
const [ONWARD, BACK] = [["ArrowRight", "ArrowDown", "PageDown"], ["ArrowLeft", "ArrowUp", "PageUp"]];

export const presentation = {
  receive: ({ isOn }) => document.documentElement.classList.toggle("fnn-presenting", isOn),
  stop: () => setTimeout(() => document.querySelector(".st-key-presenting") || presentation.receive({ isOn: false })),
};

export function presentWithKeys(player) {
  let isLeaving = false;
  const leave = () => !isLeaving && isPresenting() && button("present").click();
  // A frame may not be allowed the whole screen. Then the figure fills the frame.
  document.addEventListener("click", ({ target }) => {
    if (!target.closest(".st-key-present button")) return;
    isLeaving = isPresenting();
    if (!isLeaving) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    setTimeout(() => (isLeaving = false), 1000);
  }, true);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  const press = (event) => {
    const { key, target, ctrlKey, altKey, metaKey } = event;
    if (!isPresenting() || ctrlKey || altKey || metaKey) return;
    const isTyping = target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");
    const needsArrows = target.matches("input, [role=radio], [role=toolbar] *") && key.startsWith("Arrow");
    if (key === "Escape" && target.ariaExpanded !== "true") return leave();
    if (needsArrows || (isTyping && !key.startsWith("Page")) || ![" ", ...ONWARD, ...BACK].includes(key)) return;
    if (key === " " && target.matches("[type=checkbox]")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keyup") return;
    if (!player.still) button(BACK.includes(key) ? "queued-back" : "queued-next")?.click();
    else if (key === " ") player.toggle();
    else player.step(ONWARD.includes(key) ? 1 : -1);
  };
  ["keydown", "keyup"].forEach((type) => addEventListener(type, press, true));
}
