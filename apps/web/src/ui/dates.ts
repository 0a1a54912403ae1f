export const formatDay = (time: number): string =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export const formatMoment = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
