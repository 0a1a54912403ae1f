import type { TodoEdit } from "@wheelhouse/core/todo/edits";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";

export function useEdit() {
  const client = useTRPCClient();
  const conversationId = useDetails().id;
  return (edit: TodoEdit) => client.todo.edit.mutate({ conversationId, edit });
}
