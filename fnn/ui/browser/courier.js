// Hands reels to the player. Streamlit resends a script with every message, so this one is tiny.
export default function ({ data: { message: data }, setTriggerValue }) {
  window.fnnReel = { data, ask: (request) => setTriggerValue("ask", request) };
  document.dispatchEvent(new Event("fnn-reel"));
}
