// Keeps the student's work in this tab's own storage, which ends with the tab.
const PREFIX = "fnn:";

let connection;

// After a restart Streamlit reconnects, but does not run the page until something asks it to.
function onReconnecting(action) {
  const app = document.querySelector(".stApp");
  connection?.disconnect();
  connection = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && action());
  connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

// A text area reports only when it is left, which a locked phone never does.
let typing;
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[class*=st-key-exercise] textarea")) return;
  const commit = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
  clearTimeout(typing);
  typing = setTimeout(() => target.dispatchEvent(commit), 1200);
});

export default function ({ data: { message: data }, setTriggerValue }) {
  if (data.restores) onReconnecting(() => setTriggerValue("wake", Date.now()));
  let storage;
  try {
    storage = sessionStorage;
  } catch {
    return; // the browser forbids storage here; the saved file still works
  }
  const names = Object.keys(storage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  if (names.length && storage.getItem("fnn-session") !== data.session && !data.restored) {
    // The server has forgotten us. Overwrite nothing until it has the work back.
    window.fnnKeep = null;
    if (data.restores) {
      setTriggerValue("restore", Object.fromEntries(names.map((name) => [name, storage.getItem(PREFIX + name)])));
    }
    return;
  }
  window.fnnKeep = (name, text) => {
    try {
      text === null ? storage.removeItem(PREFIX + name) : storage.setItem(PREFIX + name, text);
    } catch (error) {
      setTriggerValue("full", name);
    }
  };
  storage.setItem("fnn-session", data.session);
  names.filter((name) => data.all && !data.all.includes(name)).forEach((name) => window.fnnKeep(name, null));
  Object.entries(data.pieces).forEach(([name, text]) => window.fnnKeep(name, text));
}
