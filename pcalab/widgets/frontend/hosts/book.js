// The book's host: activates the HTML that pcalab/book/templates/ renders.

import { addExerciseListeners } from "./book/exercises.js";
import { queryAll } from "./book/query.js";
import { BookHost } from "./book/widget.js";

// School tablets and Chromebooks often run browsers that are older than this method.
Uint8Array.fromBase64 ??= (text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

for (const [index, element] of queryAll(document, "div.pcalab-widget").entries()) {
  new BookHost(element, index > 0 && location.hash !== `#${element.id}`);
}
addExerciseListeners();
