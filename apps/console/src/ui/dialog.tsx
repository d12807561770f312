import { Modal, type ModalProps } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { useWords } from './words';

export interface Closable {
  onClose: () => void;
}

/** Open for as long as it is mounted, so that each opening starts afresh. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const words = useWords();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal
      opened
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': words.close }}
      styles={{ title: { fontWeight: 600 } }}
      {...props}
    />
  );
}
