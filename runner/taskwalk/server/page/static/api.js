// Calls the server, with its token where it has one.

import { byId } from "./dom.js";
import { tr } from "./text.js";

// A fragment reaches no server and no log. It is taken out of the address at once.
export function takeToken() {
  const given = location.hash.match(/^#token=([^&]+)(?:&(\/.*))?/);
  if (!given) return;
  sessionStorage.setItem("token", decodeURIComponent(given[1]));
  history.replaceState(null, "", `#${given[2] ?? "/tasks"}`);
}

const token = () => sessionStorage.getItem("token") ?? "";

let asking = null;

function askForToken() {
  const dialog = byId("token-dialog");
  asking ??= new Promise((done) => {
    dialog.onclose = () => {
      const field = dialog.querySelector("input");
      sessionStorage.setItem("token", field.value.replace(/[^!-~]/g, ""));
      field.value = "";
      asking = null;
      done();
    };
    dialog.showModal();
  });
  return asking;
}

async function call(path, options) {
  const headers = { ...options.headers, ...(token() && { Authorization: `Bearer ${token()}` }) };
  let response;
  try {
    response = await fetch(path, { ...options, headers, cache: "no-store" });
  } catch (problem) {
    if (problem.name === "AbortError") throw problem;
    throw new Error(tr("The server doesn't answer. Is it still running?"));
  }
  if (response.status === 401) {
    await askForToken();
    return call(path, options);
  }
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  const { status } = response;
  const said = typeof body?.detail === "string" && body.detail;
  const message = said || tr("The server refused that, with the status {status}.", { status });
  throw Object.assign(new Error(message), { status });
}

export const get = (path, signal) => call(path, { signal });

export function post(path, body = {}) {
  const isFile = body instanceof Blob;
  return call(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
}

export function listen(path) {
  const address = new URL(path, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  if (token()) address.searchParams.set("token", token());
  return new WebSocket(address);
}
