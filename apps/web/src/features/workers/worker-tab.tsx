export const WorkerTab = (_props: { workerId: string }) => null;
