export const saveFile = async ({ name }: { name: string; path: string }, _out: string | undefined) => name;
