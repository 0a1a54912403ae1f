export const ChangesTab = () => null;
