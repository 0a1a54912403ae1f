export const WorkersSection = () => null;
