import { Button, Group, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Pause } from '#sdk/client';
import { api } from '../api/client';
import { announceFailure, useChange } from '../api/use-change';
import { useLimitTexts } from '../limits/texts';
import { useMay, useSession } from '../session/session';
import { RelativeTime } from '../time/time';
import { Notice } from '../ui/notice';
import { TextLink } from '../ui/text-link';

function PauseNotice({ pause }: { pause: Pause }): ReactNode {
  const t = useLimitTexts();
  const { handler, group } = pause;
  const covered = { ...(handler && { handler }), ...(group && { group }) };
  const resume = useChange(() => api.pauses.resume(covered));
  const { groups } = useSession();
  // A pause of every group is not for a user of some groups to lift.
  const mayResume = useMay('operate') && (groups === null || Boolean(group));
  const filter = new URLSearchParams({ state: 'pending', ...covered });
  return (
    <Notice tone="warning" title={t.paused(pause)}>
      <Group>
        <RelativeTime value={pause.pausedAt} />
        <TextLink c="inherit" underline="always" to={`/runs?${filter.toString()}`}>
          {t.seeRuns}
        </TextLink>
        {mayResume && (
          <Button
            size="compact-sm"
            loading={resume.isPending}
            onClick={() => resume.mutate(undefined, { onError: announceFailure })}
          >
            {t.resume}
          </Button>
        )}
      </Group>
    </Notice>
  );
}

/** On every page, since a pause that is forgotten looks like an outage. */
export function PauseBanner(): ReactNode {
  const { data } = useQuery({
    queryKey: ['pauses'],
    queryFn: ({ signal }) => api.pauses.list({ signal }),
  });
  if (!data?.items.length) return null;
  return (
    <Stack mb="md" gap="xs">
      {data.items.map((pause) => (
        <PauseNotice key={`${pause.handler} ${pause.group}`} pause={pause} />
      ))}
    </Stack>
  );
}
