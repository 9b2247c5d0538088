// Hands one message to the main script. Streamlit resends a script with every message, so this is tiny.
export default function ({ data, parentElement: box, setTriggerValue: report }) {
  const [channel, message] = JSON.parse(new TextDecoder().decode(data));
  const post = (type) => document.dispatchEvent(new CustomEvent(type, { detail: box.letter }));
  box.letter = { channel, message, report };
  box.dataset.fnnLetter = "";
  post("fnn-letter");
  return () => post("fnn-gone");
}
