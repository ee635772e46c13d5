// Preloaded into a server, so that each SIGUSR2 sets its clock two hours ahead.
const { now } = Date;
let ahead = 0;
Date.now = () => now() + ahead;
process.on("SIGUSR2", () => {
  ahead += 2 * 3_600_000;
});
