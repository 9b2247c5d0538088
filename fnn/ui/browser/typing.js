// Gets what is typed into an exercise to the server, though the student leaves or the server does.
import { commit, isIdle, keyOf, keyed, onReconnecting, typeInto } from "./streamlit.js";

const FIELDS = `${keyed("exercise-")} :is(textarea, input[type=text])`;
const PAUSE_MS = 700;

// A text area reports only when it is left, which a locked phone never does.
export function commitAsTyped() {
  let timer, typedIn;
  const send = () => {
    if (typedIn) commit(typedIn);
    typedIn = null;
  };
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(FIELDS) || !target.matches("textarea")) return;
    typedIn = target;
    clearTimeout(timer);
    timer = setTimeout(send, PAUSE_MS);
  });
  for (const type of ["visibilitychange", "pointerdown"]) document.addEventListener(type, send, { capture: true });
  document.addEventListener("keydown", ({ key }) => ["Alt", "Meta"].includes(key) && send()); // the start of Back
  addEventListener("beforeunload", (event) => typedIn && (send(), event.preventDefault()));
}

// A new session draws each field as it was last stored, which loses whatever was typed since.
export function retypeAfterReconnecting(store) {
  const nameOf = (field) => `${location.pathname} ${keyOf(field.closest(keyed("exercise-")))} ${field.ariaLabel}`;
  const fields = () => [...document.querySelectorAll(FIELDS)];
  const typedIn = new WeakSet();
  const unheard = new Map();
  let timer;
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(FIELDS)) return;
    typedIn.add(target);
    unheard.delete(nameOf(target));
  });
  onReconnecting(() => {
    for (const field of fields()) {
      if (typedIn.has(field) && !store.holds(field.value)) unheard.set(nameOf(field), field.value);
    }
    const before = store.holdings;
    clearInterval(timer);
    timer = setInterval(() => {
      if (store.holdings === before || !store.isInStep || !isIdle()) return;
      clearInterval(timer);
      for (const field of fields()) if (unheard.has(nameOf(field))) typeInto(field, unheard.get(nameOf(field)));
      unheard.clear();
    }, 200);
  });
}
