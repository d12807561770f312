import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { TextLink } from '../ui/text-link';
import { useShellTexts } from './texts';

export function NotFoundPage(): ReactNode {
  const t = useShellTexts();
  return (
    <Page title={t.notFound}>
      <TextLink to="/">{t.toOverview}</TextLink>
    </Page>
  );
}

export function CrashPage(): ReactNode {
  const t = useShellTexts();
  return (
    <Empty title={t.crashed} hint={t.crashedHint}>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Empty>
  );
}
