import { Group, Paper, Stack, Text } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { DialogButton } from '../ui/dialog-button';

interface SettingsListProps {
  intro: string;
  /** False for a user who may not add to the list. */
  add: false | { label: string; dialog: (close: () => void) => ReactNode };
  children: ReactNode;
}

export function SettingsList({ intro, add, children }: SettingsListProps): ReactNode {
  return (
    <Stack>
      <Group justify="space-between" mih={36}>
        <Text c="dimmed" flex="1 1 20rem">
          {intro}
        </Text>
        {add && (
          <DialogButton icon={Plus} dialog={add.dialog}>
            {add.label}
          </DialogButton>
        )}
      </Group>
      <Paper>{children}</Paper>
    </Stack>
  );
}
