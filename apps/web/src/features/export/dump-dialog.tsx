export const DumpDialog = () => null;
