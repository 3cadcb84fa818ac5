// Requests in the background. A failed one leaves the page, and all that was typed, as it is.
// An answer is { ok, text }, or { ok: false, code, message } where the message is a node or a string.

const page = document.body.dataset;

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// Returns one of the translated messages of base.html.
export const message = (name) => document.querySelector("#messages").content.querySelector(`[data-name=${name}]`).cloneNode(true);

const failure = (code) => ({ ok: false, code, message: message(code) });

function answerOf({ status, responseText: text }) {
  if (status === 200) return { ok: true, text };
  try {
    const { error } = JSON.parse(text);
    return error.code === "unauthorized" ? failure(error.code) : { ok: false, ...error };
  } catch {
    // There was no answer, or it came from a proxy, which cannot know what the server did.
    return failure("no_answer");
  }
}

function send(method, url, body, { onProgress, timeout = 0 } = {}) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.timeout = timeout;
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-Background", "1");
    if (onProgress) request.upload.addEventListener("progress", onProgress);
    request.addEventListener("loadend", () => resolve(answerOf(request)));
    request.send(body);
  });
}

export const get = (url) => send("GET", url, null, { timeout: 30_000 });

// Takes up a login that was made in another tab, unless it is someone else's.
export async function renewSession() {
  const answer = await get(page.session);
  if (!answer.ok) return answer;
  const { user, csrf } = JSON.parse(answer.text);
  if (page.user && user !== page.user) return failure(user ? "other_user" : "unauthorized");
  page.csrf = csrf;
  return answer;
}

// `body` is a FormData or URLSearchParams.
export async function post(url, body, options) {
  const attempt = () => {
    body.set("csrf_token", page.csrf);
    return send("POST", url, body, options);
  };
  const answer = await attempt();
  if (answer.code !== "stale_form") return answer;
  const session = await renewSession();
  return session.ok ? attempt() : session;
}
