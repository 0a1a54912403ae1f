export const MeterChip = () => null;
