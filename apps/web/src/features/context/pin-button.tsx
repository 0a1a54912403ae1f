export const PinButton = (_props: { seq: number }) => null;
