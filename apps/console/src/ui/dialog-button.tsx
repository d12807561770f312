import { Button, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface DialogButtonProps extends ButtonProps {
  icon?: LucideIcon;
  dialog: (close: () => void) => ReactNode;
}

export function DialogButton({ icon: Icon, dialog, ...button }: DialogButtonProps): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button leftSection={Icon && <Icon size={16} />} onClick={open} {...button} />
      {isOpen && dialog(close)}
    </>
  );
}
