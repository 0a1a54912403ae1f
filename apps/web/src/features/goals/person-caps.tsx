export const PersonCaps = () => null;
