// A method's hot lines, shown within their source text if the page includes it.

import { element, span } from "../common/dom.js";
import { formatShare } from "../common/figures.js";

/** @import { MethodRow, Sums } from "../data/methods.js" */
/** @import { ProfileData } from "../data/page-data.js" */

/** Must match LINES_AROUND in SourceExcerpts.java. */
const LINES_AROUND = 3;
const MOST_LINES = 200;

/**
 * Shares are of the method's total. With no source text, the hottest line comes first.
 *
 * @param {MethodRow} row
 * @param {Map<number, Sums>} sums by line, where 0 is an unknown one
 * @param {ProfileData} data
 * @returns {HTMLElement[]}
 */
export function hotLines({ method, total }, sums, { excerpts, searchedSources }) {
  const hottest = [...sums]
    .filter(([line]) => line > 0)
    .sort((one, other) => other[1].total - one[1].total)
    .slice(0, MOST_LINES)
    .map(([line]) => line);
  if (hottest.length === 0) {
    return [];
  }
  const text = method.excerpt === undefined ? undefined : excerpts[method.excerpt];
  const lines = text ? withSurroundings(hottest, text) : hottest;
  const indent = Math.min(
    ...lines.map((line) => text?.[line]?.search(/\S/) ?? -1).filter((at) => at >= 0),
  );
  /** @param {number} weight */
  const share = (weight) => element("td", {}, weight > 0 ? formatShare(weight, total) : "");
  const rows = lines.map((line, at) => {
    const row = element(
      "tr",
      {},
      share(sums.get(line)?.total ?? 0),
      share(sums.get(line)?.self ?? 0),
      element("td", { className: "muted" }, String(line)),
      element("td", { className: "code" }, text?.[line]?.slice(indent) ?? ""),
    );
    row.style.setProperty("--heat", String((sums.get(line)?.total ?? 0) / total));
    row.classList.toggle("sampled", sums.has(line));
    row.classList.toggle("after-gap", text !== undefined && at > 0 && lines[at - 1] !== line - 1);
    return row;
  });
  const headings = ["Total", "Self", "Line", ""].map((label) => element("th", {}, label));
  const table = element("table", {}, element("tr", {}, ...headings), ...rows);
  const remarks = [
    sums.has(0) && `${formatShare(sums.get(0)?.total ?? 0, total)} has no line.`,
    !text && searchedSources && "The page has no source text for this file.",
    !text && !searchedSources && "For the source text, give --source DIR.",
  ];
  return [
    element("h3", {}, "Hot lines ", span("muted", method.file ?? "")),
    element("div", { id: "lines", className: text ? "with-text" : "bare" }, table),
    element("p", { className: "remark" }, remarks.filter(Boolean).join(" ")),
  ];
}

/**
 * @param {number[]} sampled
 * @param {Record<number, string>} text
 */
function withSurroundings(sampled, text) {
  const lines = new Set(sampled);
  for (const line of sampled) {
    for (let near = line - LINES_AROUND; near <= line + LINES_AROUND; near++) {
      if (near in text) {
        lines.add(near);
      }
    }
  }
  return [...lines].sort((one, other) => one - other);
}
