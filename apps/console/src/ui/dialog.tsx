import { Modal, type ModalProps } from '@mantine/core';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import { DiscardQuestion } from './discard-question';
import { hasUnsavedWork } from './unsaved-work';
import { useWords } from './words';

export interface Closable {
  onClose: () => void;
}

/** Whether the page is hidden. A dialog is drawn outside the page, so it has to hide itself. */
export const HiddenContext = createContext(false);

/** Closes the dialog that a form is in, after asking if that would lose typed work. */
export const CloseContext = createContext<((losesWork: boolean) => void) | undefined>(undefined);

/** Open for as long as it is mounted, so that each opening starts afresh. */
export function Dialog({ onClose, ...props }: Omit<ModalProps, 'opened'>): ReactNode {
  const words = useWords();
  const isHidden = use(HiddenContext);
  const [isAsking, setAsking] = useState(false);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  const isInUse = !isHidden && !isAsking;
  const close = (losesWork: boolean): void => (losesWork ? setAsking(true) : onClose());
  return (
    <CloseContext value={close}>
      <Modal
        opened
        hidden={isHidden}
        trapFocus={isInUse}
        lockScroll={!isHidden}
        closeOnEscape={isInUse}
        closeOnClickOutside={false}
        closeButtonProps={{ 'aria-label': words.close }}
        styles={{ title: { fontWeight: 600 } }}
        onClose={() => close(hasUnsavedWork())}
        {...props}
      />
      {isAsking && !isHidden && (
        <DiscardQuestion onDiscard={onClose} onKeep={() => setAsking(false)} />
      )}
    </CloseContext>
  );
}
