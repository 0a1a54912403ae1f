export const changeLimits = { files: 3000, commits: 100, diffBytes: 500_000, lineLength: 2000 };
