import { Accordion } from '@mantine/core';
import { type ReactNode, useState } from 'react';

interface FoldProps {
  title: string;
  startsOpen: boolean;
  /** One of its fields shows somebody else's change. */
  hasNote: boolean;
  children: ReactNode;
}

/** Holds the fields of a form that most people leave alone. Opens when one is refused or has a note. */
export function Fold({ title, startsOpen, hasNote, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(startsOpen ? 'fold' : null);
  if (hasNote && !open) setOpen('fold');
  return (
    <Accordion
      variant="contained"
      keepMountedMode="display-none"
      value={open}
      onChange={setOpen}
      onInvalidCapture={() => setOpen('fold')}
    >
      <Accordion.Item value="fold" bg="var(--mantine-color-body)">
        <Accordion.Control>{title}</Accordion.Control>
        <Accordion.Panel>{children}</Accordion.Panel>
      </Accordion.Item>
    </Accordion>
  );
}
