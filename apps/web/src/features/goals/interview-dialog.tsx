export const InterviewDialog = () => null;
