export const GoalsSection = () => null;
