// Routes the server's messages. It is set up once for each document, whatever the page.
import { Player } from "./player.js";
import { BrowserStore } from "./storage.js";
import { commitAsTyped, downloadAfterTyping, keyed, queueClicks } from "./streamlit.js";
import { Ticker } from "./ticker.js";

export default function ({ data }) {
  if ("fnnStarted" in document.body.dataset) return;
  document.body.dataset.fnnStarted = "";
  const [store, ticker] = [new BrowserStore(), new Ticker()];
  const player = new Player(store, JSON.parse(new TextDecoder().decode(data)));

  function deliver({ channel, message, report }) {
    if (channel.startsWith("storage")) store.receive(message, channel === "storage" ? report : null);
    else if (channel === "tick") ticker.receive(message, report);
    else player.receive(channel, message, report);
  }

  document.addEventListener("fnn-letter", ({ detail }) => deliver(detail));
  document.addEventListener("fnn-gone", ({ detail: { channel, message } }) => {
    if (channel === "tick") ticker.stop();
    if (channel === "still") player.leave(message);
  });
  document.querySelectorAll("[data-fnn-letter]").forEach((box) => deliver(box.letter));
  queueClicks(`${keyed("queued-")} button`);
  downloadAfterTyping(`${keyed("download")} button`);
  commitAsTyped(`${keyed("exercise-")} textarea`);
}
