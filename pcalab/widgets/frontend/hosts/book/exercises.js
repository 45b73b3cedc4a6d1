// Look up the replies that pcalab/book/questions.py exports, and keep progress in localStorage.

import { queryAll } from "./query.js";

/**
 * @typedef {{accepted: (string | [number, number])[] | null, outcome: string, html: string}} Rule
 * @typedef {{outcome: string, answer?: string}} Attempt
 */

const KEY_PREFIX = "pcalab-book:";
/** @type {Map<string, Attempt | null>} This page's attempts, for when storage is unavailable. */
const unsavedAttempts = new Map();

export function addExerciseListeners() {
  /** @type {HTMLFormElement[]} */
  const forms = queryAll(document, ".pcalab-question");
  for (const form of forms) {
    form.onsubmit = (event) => {
      event.preventDefault();
      const answer = form.answer.value;
      saveAttempt(form, { outcome: showReply(form, answer), answer });
      updateProgress();
    };
  }
  for (const exercise of queryAll(document, ".pcalab-exercise")) {
    const checkbox = getCheckbox(exercise);
    checkbox.onchange = () => {
      saveAttempt(exercise, checkbox.checked ? { outcome: "correct" } : null);
      updateProgress();
    };
  }
  for (const report of queryAll(document, ".pcalab-progress")) {
    queryAll(report, "button")[0].onclick = () => {
      if (!confirm("Clear your answers to the exercises that are listed here?")) return;
      for (const marker of queryAll(report, "[data-name]")) saveAttempt(marker, null);
      restoreAttempts();
    };
  }

  function restoreAttempts() {
    for (const form of forms) {
      const answer = loadAttempt(form)?.answer;
      form.reset();
      queryAll(form, ".pcalab-reply")[0].replaceChildren();
      if (answer === undefined) continue;
      form.answer.value = answer;
      showReply(form, answer);
    }
    for (const exercise of queryAll(document, ".pcalab-exercise")) {
      getCheckbox(exercise).checked = loadAttempt(exercise) !== null;
    }
    updateProgress();
  }
  restoreAttempts();
  // Another tab, or a later page in this tab's history, may have changed the attempts.
  addEventListener("storage", updateProgress);
  addEventListener("pageshow", updateProgress);
}

/**
 * Display the reply to `answer`, and return its outcome.
 * @param {HTMLFormElement} form
 * @param {string} answer
 */
function showReply(form, answer) {
  /** @type {Rule[]} */
  const rules = JSON.parse(queryAll(form, "script")[0].textContent);
  const isMatch = (/** @type {string | number[]} */ value) =>
    typeof value === "string" ? value === answer : value[0] <= +answer && +answer <= value[1];
  const [rule] = rules.filter(({ accepted }) => accepted?.some(isMatch) ?? true);
  queryAll(form, ".pcalab-reply")[0].innerHTML = rule.html; // escaped at build time
  form.dataset.outcome = rule.outcome;
  return rule.outcome;
}

function updateProgress() {
  for (const row of queryAll(document, ".pcalab-progress li")) {
    const markers = queryAll(row, "[data-name]");
    for (const marker of markers) {
      const outcome = loadAttempt(marker)?.outcome;
      const [status, symbol] =
        outcome === "correct" ? ["done", "✓"] : outcome ? ["not right yet", "✗"] : ["to do", "○"];
      marker.textContent = symbol;
      marker.dataset.status = status;
      marker.title = `${marker.dataset.name}: ${status}`;
      marker.setAttribute("aria-label", marker.title);
    }
    const doneCount = markers.filter(({ dataset }) => dataset.status === "done").length;
    queryAll(row, ".pcalab-tally")[0].textContent = `${doneCount} of ${markers.length}`;
  }
}

/** @param {HTMLElement} exercise */
function getCheckbox(exercise) {
  return /** @type {HTMLInputElement} */ (exercise.querySelector(".pcalab-done input"));
}

/**
 * @param {HTMLElement} element Its `data-name` is the exercise's name.
 * @returns {Attempt | null}
 */
function loadAttempt({ dataset }) {
  const key = KEY_PREFIX + dataset.name;
  try {
    return unsavedAttempts.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {HTMLElement} element
 * @param {Attempt | null} attempt
 */
function saveAttempt({ dataset }, attempt) {
  const key = KEY_PREFIX + dataset.name;
  try {
    localStorage.setItem(key, JSON.stringify(attempt));
  } catch {
    unsavedAttempts.set(key, attempt);
  }
}
