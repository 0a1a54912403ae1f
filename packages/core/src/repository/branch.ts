/** A conversation's own branch. */
export const branchOf = (conversationId: string): string => `wheelhouse/${conversationId}`;
