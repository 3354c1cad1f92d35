// Asks the server about the newest state of the bracket. Each request is whole, so an older one can be dropped.
const api = document.getElementById("bracket").dataset.api;
const SLOW_MILLISECONDS = 3000;
const GIVE_UP_MILLISECONDS = 10000;
const LONGEST_PAUSE_MILLISECONDS = 30000;
let newest;

/** The reply, or {detail} if the request is refused. Rejects if the server is out of reach or in trouble. */
export async function fetchView(query, signal) {
  const response = await fetch(`${api}?${query}`, { signal });
  if (!response.ok && response.status !== 400) throw new Error(response.statusText);
  return response.json();
}

/** Keeps trying until `answered` is called or a newer question is asked. `slow` is called once if that takes long. */
export async function ask(query, answered, slow) {
  newest?.abort();
  const question = (newest = new AbortController());
  const warning = setTimeout(() => question.signal.aborted || slow(), SLOW_MILLISECONDS);
  for (let pause = 1000; !question.signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLISECONDS)) {
    const attempt = new AbortController();
    question.signal.onabort = () => attempt.abort();
    setTimeout(() => attempt.abort(), GIVE_UP_MILLISECONDS);
    const reply = await fetchView(query, attempt.signal).catch(() => null);
    if (reply && !question.signal.aborted) {
      clearTimeout(warning);
      return answered(reply);
    }
    await new Promise((resume) => setTimeout(resume, pause));
  }
}
