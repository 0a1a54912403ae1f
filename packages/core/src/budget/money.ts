const dollars = (digits: number) =>
  new Intl.NumberFormat("en-US", {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: 2,
    maximumFractionDigits: digits,
  });
const inCents = dollars(2);
const finer = dollars(4);

/** Micro-dollars, for people. Only what was free reads as $0.00; null is an unknown price. */
export function formatMoney(micros: number | bigint | null): string {
  if (micros === null) return "price unknown";
  const amount = Number(micros) / 1e6;
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  return (amount < 0.01 ? finer : inCents).format(amount);
}
