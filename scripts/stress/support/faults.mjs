const faults = new Map();

/** Notes something that must not happen. Each kind is printed when it is first seen. */
export function fault(where, problem) {
  const text = `${where}: ${problem?.message ?? problem}`.slice(0, 1500);
  const kind = text.replace(/\d+/g, "0").slice(0, 150);
  if (!faults.has(kind)) console.error(`FAULT ${text}`);
  faults.set(kind, (faults.get(kind) ?? 0) + 1);
}

/** Ends the script, with 1 if there was a fault. */
export function finish() {
  for (const [kind, count] of faults) console.log(`${count} x ${kind}`);
  console.log(faults.size === 0 ? "No fault." : "FAILED");
  process.exit(faults.size === 0 ? 0 : 1);
}
