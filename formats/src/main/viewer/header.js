// Says what was recorded and how far it can be trusted.

import { byId, element } from "./dom.js";
import { formatSamples } from "./figures.js";

/** @import { Header } from "./profile.js" */

/** @param {Header} header */
export function showHeader({ title, subject, startMillis, leftOut, facts, notes }) {
  document.title = `${title} · jfathom`;
  byId("title", HTMLElement).textContent = title;
  const start = new Date(startMillis).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "long",
  });
  const untold = subject.filter((part) => part !== title);
  byId("subject", HTMLElement).textContent = [...untold, start].join(" · ");
  const filter = leftOut > 0 ? [["Filter", `${formatSamples(leftOut)} left out by -I or -X`]] : [];
  byId("facts", HTMLElement).replaceChildren(
    ...[...facts, ...filter].map(([label, text]) =>
      element("div", element("dt", label), element("dd", text)),
    ),
  );
  byId("notes", HTMLElement).replaceChildren(...notes.map((note) => element("li", note)));
}
