import { Progress, Text } from '@mantine/core';
import { randomId } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { CallOptions, MatchCount, MatchesResult } from '#sdk/client';
import { ONCE } from '../api/query-client';
import { announce, useChange } from '../api/use-change';
import { type Closable, Dialog } from './dialog';
import { Form } from './form';
import { Loaded } from './loaded';
import { useWords } from './words';

const PAGE_SIZE = 200;

/** What the dialog says of jobs, or of runs. */
export interface MatchTexts {
  matches: (count: number) => string;
  applyTo: (action: string, count: number) => string;
  applied: (done: number, skipped: number) => string;
}

interface MatchesProps extends Closable {
  /** The name of the action. */
  label: string;
  texts: MatchTexts;
  danger?: boolean;
  count: (options: CallOptions) => Promise<MatchCount>;
  apply: (
    page: { cursor: string; limit: number },
    options: { countedAt: string; idempotencyKey: string },
  ) => Promise<MatchesResult>;
  /** What will happen. */
  children: ReactNode;
}

/** Closing the dialog stops the work after the page that is under way. */
function MatchesForm(props: MatchesProps & { counted: MatchCount }): ReactNode {
  const { label, texts, danger, apply, counted, onClose, children } = props;
  // These two outlast a failure, so that trying again carries on and does nothing twice.
  const [nonce] = useState(() => randomId());
  const [progress, setProgress] = useState({ cursor: counted.cursor, done: 0, skipped: 0 });
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);

  const change = useChange(async () => {
    let { cursor, done, skipped } = progress;
    while (cursor !== null && isOpen.current) {
      const page = await apply(
        { cursor, limit: PAGE_SIZE },
        { countedAt: counted.countedAt, idempotencyKey: `${nonce}-${cursor}` },
      );
      cursor = page.nextCursor;
      done += page.done.length;
      skipped += page.skipped;
      setProgress({ cursor, done, skipped });
    }
    announce(texts.applied(done, counted.count - done));
  }, onClose);

  return (
    <Form
      change={change}
      submit={texts.applyTo(label, counted.count)}
      danger={danger}
      disabled={counted.count === 0}
    >
      <Text size="md" fw={600}>
        {texts.matches(counted.count)}
      </Text>
      {children}
      {!change.isIdle && (
        <Progress
          aria-label={label}
          value={(100 * (progress.done + progress.skipped)) / counted.count}
        />
      )}
    </Form>
  );
}

/** Counts all that a search finds, and then does one thing to exactly what it has counted. */
export function MatchesDialog(props: MatchesProps): ReactNode {
  const words = useWords();
  const count = useQuery({
    queryKey: ['matches', useId()],
    queryFn: ({ signal }) => props.count({ signal }),
    ...ONCE,
  });
  return (
    <Dialog title={`${words.allMatches} · ${props.label}`} onClose={props.onClose}>
      <Loaded query={count}>{(counted) => <MatchesForm {...props} counted={counted} />}</Loaded>
    </Dialog>
  );
}
