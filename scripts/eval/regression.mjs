// Multinomial logistic regression: the weights under which each choice's right candidates are likeliest.

/** Keeps the weight of a signal with little evidence near 0. */
const SHRINK = 0.15;
const STEPS = 12;
const LONGEST_STEP = 3;
/** Weights are written with one decimal. */
const SETTLED_STEP = 0.2;
const NEGLIGIBLE_CHANCE = 0.00002;

/** A choice is `{ rows, shares }`: the measures of each candidate, and how much of the right answer each holds. */
export function fitWeights(choices, start) {
  const weights = [...start];
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -SHRINK * weight);
    const curvature = weights.map((_, i) => weights.map((_, j) => (i === j ? SHRINK : 0)));
    for (const choice of choices) addChoice(choice, weights, gradient, curvature);
    const move = solve(curvature, gradient);
    const longest = Math.max(...move.map(Math.abs));
    for (const i of weights.keys()) weights[i] += move[i] * Math.min(1, LONGEST_STEP / longest);
    if (longest < SETTLED_STEP) break;
  }
  return weights;
}

function addChoice({ rows, shares }, weights, gradient, curvature) {
  const total = shares.reduce((sum, share) => sum + share, 0);
  const odds = rows.map((row) => Math.exp(row.reduce((sum, measure, i) => sum + measure * weights[i], 0)));
  const allOdds = odds.reduce((sum, one) => sum + one, 0);
  const expected = weights.map(() => 0);
  for (const [at, row] of rows.entries()) {
    const chance = odds[at] / allOdds;
    for (let i = 0; i < row.length; i++) {
      if (row[i] === 0) continue;
      gradient[i] += (shares[at] - total * chance) * row[i];
      if (chance < NEGLIGIBLE_CHANCE) continue;
      expected[i] += chance * row[i];
      for (let j = 0; j < row.length; j++) curvature[i][j] += total * chance * row[i] * row[j];
    }
  }
  for (const i of weights.keys()) for (const j of weights.keys()) curvature[i][j] -= total * expected[i] * expected[j];
}

/** Gauss-Jordan elimination. The matrix is positive definite, so no pivot is 0. */
function solve(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[i] / pivot[i];
      for (const j of row.keys()) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}
