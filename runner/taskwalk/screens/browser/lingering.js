// Notes the work that a click or a key starts and that shows nowhere else: a short timer, such as
// a search box's delay, a message on a socket that has yet to be answered, and drawing in slices.
(() => {
  const LONGEST_MS = 2000, LONGEST_ANSWER_MS = 3000, SILENCE_MS = 1600, EVENT_MS = 30;
  const { setTimeout: later, clearTimeout: cancel } = window, now = performance.now.bind(performance);
  const timers = new Set(), asked = new Map();
  let acting = false, actingEnds, allowance = 0, ended = -1e6;

  function begin(event) {
    if (!event.isTrusted && event.type !== "change") return;
    acting = true;
    cancel(actingEnds);
    actingEnds = later(() => { acting = false; }, EVENT_MS);
  }
  for (const type of ["pointerdown", "click", "dblclick", "keydown", "keyup", "input", "change", "drop"]) {
    addEventListener(type, begin, true);
  }

  // A timer that a counted one sets counts too, until their delays add up to the limit.
  window.setTimeout = new Proxy(later, {
    apply(set, self, [work, delay, ...given]) {
      const left = (acting ? LONGEST_MS : allowance) - Math.max(Number(delay) || 0, EVENT_MS);
      if (left < 0 || typeof work !== "function") return set(work, delay, ...given);
      const id = set(function () {
        timers.delete(id);
        allowance = left;
        try {
          return work.apply(this, arguments);
        } finally {
          allowance = 0;
          ended = now();
        }
      }, delay, ...given);
      timers.add(id);
      return id;
    },
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    window[name] = new Proxy(window[name], {
      apply: (clear, self, [id]) => (timers.delete(Number(id)), clear(id)),
    });
  }

  // The first message back may only say that the work has begun.
  const answeredBy = ({ latest, heard }) => Math.min(latest, heard + SILENCE_MS);
  function hear({ target }) {
    if (now() < answeredBy(asked.get(target))) asked.get(target).heard = now();
  }

  WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
    apply(send, socket, given) {
      if (acting || allowance) {
        asked.set(socket, { latest: now() + LONGEST_ANSWER_MS, heard: Infinity });
        socket.addEventListener("message", hear);
      }
      return send.apply(socket, given);
    },
  });

  // React draws in slices, each of which posts the next. On a busy computer they outlast any
  // quiet window, and the page shows nothing of them until the last.
  MessagePort.prototype.postMessage = new Proxy(MessagePort.prototype.postMessage, {
    apply(post, port, given) {
      ended = now();
      return post.apply(port, given);
    },
  });

  Object.defineProperty(window, Symbol.for("taskwalk.stillFor"), {
    value: () => (timers.size ? 0 : Math.max(0, now() - Math.max(ended, ...[...asked.values()].map(answeredBy)))),
  });
})();
