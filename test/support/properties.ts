const seed = Number(process.env.PROPERTY_SEED ?? 1);

/** fast-check's options for about this many seeded runs. */
export const runs = (count: number) => ({ seed, numRuns: count * Number(process.env.PROPERTY_SCALE ?? 1) });
export const LONG = 600_000;
