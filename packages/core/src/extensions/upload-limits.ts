/** One upload of skills or command files travels in one request. */
export const uploadLimits = {
  files: 1000,
  bytes: 10_000_000,
  refusal: "An upload can have 1,000 files and 10 MB at most. Choose a smaller folder.",
};
