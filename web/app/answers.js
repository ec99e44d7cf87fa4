// The annotator's answers, kept in step with the file on disk.

import { get, post } from "./api.js";

const RETRY_MS = 1000;

/**
 * A change shows at once, and counts as saved only when the server says that it is on disk.
 * @param {() => void} changed called when an answer or the state of saving changes
 */
export async function answerStore(changed) {
  const first = await get("answers");
  let revision = first.revision;
  const store = {
    answers: first.answers ?? [],
    /** @type {{unit: number, answer: Answer}[]} */
    unsaved: [],
    error: "",
    /**
     * @param {number} unit
     * @param {Answer} answer
     */
    set(unit, answer) {
      store.answers[unit] = answer;
      edits += 1;
      if (store.unsaved.push({ unit, answer }) === 1) send();
    },
  };
  let edits = 0;

  /** Sends the changes in order, and drops none until it is saved. */
  async function send() {
    while (store.unsaved.length > 0) {
      try {
        await post("answers", store.unsaved[0]);
        store.unsaved.shift();
        store.error = "";
        changed();
      } catch (error) {
        store.error = error instanceof Error ? error.message : String(error);
        changed();
        await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
  }

  /** Takes in what another tab has saved. */
  async function catchUp() {
    if (store.unsaved.length > 0) return;
    const before = edits;
    const news = await get("answers", { since: revision }).catch(() => null);
    if (!news?.answers || edits !== before) return;
    revision = news.revision;
    store.answers = news.answers;
    changed();
  }

  setInterval(catchUp, RETRY_MS);
  addEventListener("focus", catchUp);
  addEventListener("beforeunload", (event) => store.unsaved.length > 0 && event.preventDefault());
  return store;
}
