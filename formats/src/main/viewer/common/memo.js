// Avoids recomputing a result whose inputs have not changed.

/**
 * Wraps a function so that it returns its last result while its arguments stay the same.
 *
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...inputs: Arguments) => Result} compute
 * @returns {(...inputs: Arguments) => Result}
 */
export function memo(compute) {
  /** @type {{inputs: Arguments, result: Result} | undefined} */
  let last;
  return (...inputs) => {
    if (!last || last.inputs.some((input, at) => input !== inputs[at])) {
      last = { inputs, result: compute(...inputs) };
    }
    return last.result;
  };
}
