// What the views need of a profile. Each figure is worked out when it is first asked for, and
// again only when something that it depends on has changed.

import { hiddenKinds } from "../common/kinds.js";
import { memo } from "../common/memo.js";
import { Box } from "./call-tree.js";
import { rankMethods } from "./methods.js";
import { findMatches, matchedWeight } from "./search.js";
import { select } from "./series.js";
import { measure, withoutKinds, withRecursionFolded } from "./stacks.js";

/** @import { State } from "../common/address.js" */
/** @import { Series } from "./series.js" */
/** @import { Stacks } from "./stacks.js" */

/** @typedef {ReturnType<ReturnType<typeof analyser>>} Analysis */

/** @param {Series[]} allSeries */
export function analyser(allSeries) {
  const selectionOf = memo(select);
  const visibleOf = memo((/** @type {Stacks} */ stacks, /** @type {string} */ hide) =>
    withoutKinds(stacks, hiddenKinds(hide)),
  );
  const foldedOf = memo(withRecursionFolded);
  const [weightsOf, foldedWeightsOf, foldedSamplesOf] = [1, 2, 3].map(() => memo(measure));
  const matchesOf = memo(findMatches);
  const matchedWeightOf = memo(matchedWeight);
  const rankingOf = memo(rankMethods);
  const rootOf = memo(Box.root);

  return (/** @type {State} */ state) => {
    const series =
      allSeries.find(({ recording }) => recording.event.name === state.event) ?? allSeries[0];
    const selection = selectionOf(series, state.range, state.threads, state.without);
    const stacks = visibleOf(series.stacks, state.hide);
    const matches = matchesOf(stacks, state.search);
    const weights = () => weightsOf(stacks, selection.weightByStack);
    return {
      series,
      selection,
      stacks,
      matches,
      matchedWeight: matches && matchedWeightOf(matches, selection.weightByStack),
      weights,
      ranking: () => rankingOf(stacks, weights()),
      /** Only the graph folds recursion, as that moves weight from one method to another. */
      graph() {
        const folded = foldedOf(stacks, state.fold);
        const widths = foldedWeightsOf(folded, selection.weightByStack);
        const samples = () => foldedSamplesOf(folded, selection.samplesByStack);
        return { root: rootOf(folded, widths, state.direction === "bottom-up"), widths, samples };
      },
    };
  };
}
