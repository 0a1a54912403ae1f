export const TodoSection = () => null;
