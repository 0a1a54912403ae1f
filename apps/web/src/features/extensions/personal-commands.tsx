export const PersonalCommands = () => null;
