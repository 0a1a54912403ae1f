/** Far beyond any real use, and small enough that dates and money stay exact. */
export const most = { runs: 100_000, days: 3650, dollars: 1_000_000 };
