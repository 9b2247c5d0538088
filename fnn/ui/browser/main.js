// Routes the server's messages. It is set up once for each document, whatever the page.
import { Flow } from "./flow.js";
import { Pad } from "./pad.js";
import { savePicture } from "./pictures.js";
import { Player } from "./player.js";
import { presentWithKeys, presentation } from "./present.js";
import { Showreel } from "./showreel.js";
import { BrowserStore } from "./storage.js";
import { downloadAfterTyping, keyed, onReconnecting, queueClicks } from "./streamlit.js";
import { Ticker } from "./ticker.js";
import { commitAsTyped, retypeAfterReconnecting } from "./typing.js";

export default function ({ data, setTriggerValue }) {
  // This is in no fragment, so it runs the whole page. A new session knows none of the old fragments.
  document.body.rerunPage = () => setTriggerValue("wake", Date.now());
  if ("fnnStarted" in document.body.dataset) return;
  document.body.dataset.fnnStarted = "";
  const palettes = JSON.parse(new TextDecoder().decode(data));
  const store = new BrowserStore();
  const player = new Player(store, palettes);
  const others = { presentation, pad: new Pad(), tick: new Ticker(), flow: new Flow(), showreel: new Showreel(palettes) };

  function deliver({ channel, message, report }) {
    if (channel.startsWith("storage")) store.receive(message, channel === "storage" ? report : null);
    else if (channel in others) others[channel].receive(message, report);
    else player.receive(channel, message, report);
  }

  document.addEventListener("fnn-letter", ({ detail }) => deliver(detail));
  document.addEventListener("fnn-gone", ({ detail: { channel, message } }) => {
    others[channel]?.stop?.();
    if (channel === "still") player.leave(message);
  });
  document.querySelectorAll("[data-fnn-letter]").forEach((box) => deliver(box.letter));
  document.addEventListener("click", savePicture);
  onReconnecting(() => document.body.rerunPage());
  presentWithKeys(player);
  queueClicks(`${keyed("queued-")} button`);
  downloadAfterTyping(`${keyed("download")} button`);
  commitAsTyped();
  retypeAfterReconnecting(store);
}
