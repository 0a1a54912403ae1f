export const AsidePanel = () => null;
