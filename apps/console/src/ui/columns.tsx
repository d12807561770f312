import { Grid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';

/** A main column and a narrower one, which goes below it on a small screen. */
export function Columns({ side, children }: { side: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Grid>
      <Grid.Col span={{ base: 12, lg: 7.5 }}>
        <Stack>{children}</Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, lg: 4.5 }}>
        <Stack>{side}</Stack>
      </Grid.Col>
    </Grid>
  );
}
