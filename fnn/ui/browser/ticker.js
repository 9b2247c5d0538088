// Asks for one more rerun after a pause. A hidden tab gets no animation frame, and so waits.
let timer;

export default function ({ data: { message: data }, setTriggerValue }) {
  const tick = (pause) => {
    clearTimeout(timer);
    timer = setTimeout(() => requestAnimationFrame(() => setTriggerValue("tick", Date.now()) || tick(5000)), pause);
  };
  tick(data.pause);
  return () => clearTimeout(timer);
}
