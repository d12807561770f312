import { createContext, type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'react-router';

/** The dialog that is open, and how to show another or none. */
export const DialogContext = createContext<[dialog: ReactNode, show: (dialog: ReactNode) => void]>([
  null,
  () => undefined,
]);

/** Holds the dialog of an action, which must outlast its row when a refresh pushes that off the list. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const state = useState<ReactNode>(null);
  const [dialog, show] = state;
  const { pathname } = useLocation();
  useEffect(() => () => show(null), [pathname, show]);
  return (
    <DialogContext value={state}>
      {children}
      {dialog}
    </DialogContext>
  );
}
