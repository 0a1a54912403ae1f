export const LinkButton = (_props: { seq: number }) => null;
