export const TreeTab = () => null;
