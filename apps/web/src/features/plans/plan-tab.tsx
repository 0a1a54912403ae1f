export const PlanTab = () => null;
