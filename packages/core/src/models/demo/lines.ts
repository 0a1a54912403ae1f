/** Lines that the script knows. The guide offers them in the browser, so this file imports nothing. */
export const demoLines = {
  plan: "/plan Add free shipping from $50",
  goal: "/goal Make the price check pass",
  vibe: "/vibe Clear the TODOs",
  loop: "/loop Clear the TODOs",
};
