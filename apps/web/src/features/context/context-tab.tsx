export const ContextTab = (_props: { agentId: string }) => null;
