import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';

export type Change = UseMutationResult<unknown, Error, void>;

/** Makes a change, and then has everything on the screen read again. */
export function useChange(change: () => Promise<unknown>, onDone?: () => void): Change {
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: onDone,
    onSettled: () => void queryClient.invalidateQueries(),
  });
}

export function announce(message: string): void {
  notifications.show({ message, color: 'teal', role: 'status', withCloseButton: false });
}

export function announceFailure({ message }: Error): void {
  notifications.show({ message, color: 'red', autoClose: 10_000, withCloseButton: false });
}
