// From the outcomes of cases to figures.

export const pluck = (items = [], key) => items.map((item) => item[key]);

export const where = (items = [], key, value) => items.filter((item) => item[key] === value);

export const ranksOf = (expected, got) => expected.map((item) => got.indexOf(item) + 1 || Infinity);

export const tally = (outcomes) => ({ cases: outcomes.length, failed: outcomes.filter((o) => o.error).length });

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const mean = (values) => (values.length > 0 ? sum(values) / values.length : undefined);

export const share = (items, test) => mean(items.map((item) => Number(test(item))));

/** Of the values that are numbers, to the nearest whole. */
export function median(values) {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return sorted.length > 0 ? Math.round((sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2) : undefined;
}

/** Precision, recall and F1 over the pooled results of compare(). */
export function micro(results) {
  const right = sum(pluck(results, "right"));
  const [missing, wrong] = ["missing", "wrong"].map((key) => pluck(results, key).flat().length);
  if (right + missing + wrong === 0) return {};
  return {
    precision: right && right / (right + wrong),
    recall: right && right / (right + missing),
    f1: (2 * right) / (2 * right + missing + wrong),
  };
}

export function byGroup(outcomes, figures) {
  const names = [...new Set(pluck(outcomes, "group"))];
  return Object.fromEntries(names.map((name) => [name, figures(outcomes.filter((o) => o.group === name))]));
}
