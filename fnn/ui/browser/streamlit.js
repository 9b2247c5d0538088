// Every use of Streamlit's own markup. Check this file at each upgrade.

const app = () => document.querySelector(".stApp");
export const isIdle = () => app().dataset.testScriptState === "notRunning";

// The elements whose key begins so.
export const keyed = (start) => `[class*="st-key-${start}"]`;

export const keyOf = (element) => element.closest(keyed(""))?.className.match(/st-key-(\S+)/)[1];

export const background = () => getComputedStyle(app()).backgroundColor;

// Calls `moved` with a slider's value as it is dragged. Streamlit itself waits for the release.
export function watchSlider(container, moved) {
  const watcher = new MutationObserver(([{ target }]) => moved(Number(target.value)));
  watcher.observe(container, { subtree: true, attributeFilter: ["aria-valuetext"] });
  return watcher;
}

// After a restart Streamlit reconnects, but does not run the page until something asks it to.
export function onReconnecting(action) {
  new MutationObserver(() => app().dataset.testConnectionState === "CONNECTED" && action()).observe(app(), {
    attributeFilter: ["data-test-connection-state"],
  });
}

// Streamlit takes two quick clicks for one, so the second waits until the first has been answered.
export function queueClicks(selector) {
  const waiting = [];
  let busy = false;
  let timer;
  const next = () => {
    clearTimeout(timer);
    busy = false;
    if (waiting.length) document.querySelector(`.st-key-${waiting.shift()} button`)?.click();
  };
  new MutationObserver(() => {
    clearTimeout(timer);
    if (busy && isIdle()) timer = setTimeout(next);
  }).observe(app(), { attributeFilter: ["data-test-script-state"] });
  const hold = (event) => {
    if (!event.target.closest(selector)) return;
    if (busy) {
      event.stopImmediatePropagation();
      waiting.push(keyOf(event.target));
    } else {
      busy = true;
      timer = setTimeout(next, 2000); // in case the click starts no rerun
    }
  };
  addEventListener("click", hold, { capture: true });
}

// A field is sent as it is left, and a download that is asked for in the same instant overtakes it.
export function downloadAfterTyping(selector) {
  let hasTyped = false;
  document.addEventListener("input", () => (hasTyped = true));
  const hold = (event) => {
    if (!hasTyped || !event.target.closest(selector)) return;
    event.stopImmediatePropagation();
    hasTyped = false;
    const key = keyOf(event.target);
    const retry = () => (isIdle() ? document.querySelector(`.st-key-${key} button`)?.click() : setTimeout(retry, 100));
    setTimeout(retry, 400);
  };
  addEventListener("click", hold, { capture: true });
}

export function commit(textArea) {
  textArea.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
}

// React overlooks a value that is assigned in the usual way.
export function typeInto(field, text) {
  Reflect.set(Object.getPrototypeOf(field), "value", text, field);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
