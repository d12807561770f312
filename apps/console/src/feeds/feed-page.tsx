import { useQuery } from '@tanstack/react-query';
import { Pencil, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { ChangeOptions, Feed, FeedRule } from '#sdk/client';
import { api } from '../api/client';
import { dataOf, LIVE } from '../api/query-client';
import { announce } from '../api/use-change';
import { usePages } from '../api/use-pages';
import { useEventColumns } from '../events/event-columns';
import { useReminderName } from '../events/reminder-name';
import { useEventTexts } from '../events/texts';
import { useMay } from '../session/session';
import { ChangeHistory } from '../settings/audit/change-history';
import { useDayRulePhrases } from '../time/day-rules';
import { When } from '../time/time';
import { ActionButtons } from '../ui/actions';
import { Columns } from '../ui/columns';
import { useRemoval } from '../ui/confirm-dialog';
import { Empty } from '../ui/empty';
import { Facts } from '../ui/facts';
import { useKeyed } from '../ui/keyed-path';
import { Loaded } from '../ui/loaded';
import { Named } from '../ui/named';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Section } from '../ui/section';
import { TextLink } from '../ui/text-link';
import { useWords } from '../ui/words';
import { FeedBadge } from './feed-badge';
import { FeedDialog } from './feed-dialog';
import { Problems } from './problems';
import { useFeedTexts } from './texts';

function FeedEvents({ feed }: { feed: Feed }): ReactNode {
  const t = useFeedTexts();
  const { name, next, start } = useEventColumns();
  const pages = usePages(
    'events',
    { owner: `feed:${feed.name}`, group: feed.group, limit: 20 },
    (query, options) => api.events.list(query, options),
  );
  return (
    <Section flush title={useEventTexts().title} aside={feed.eventCount}>
      <PagedTable
        pages={pages}
        columns={[name, next, start]}
        keyOf={({ key }) => key}
        empty={<Empty title={t.noEvents} />}
      />
    </Section>
  );
}

function Rule({ rule }: { rule: FeedRule }): ReactNode {
  const t = useEventTexts();
  const nameOf = useReminderName();
  const phrases = useDayRulePhrases()(rule);
  const recipient = rule.attendees ? t.toAttendees : rule.recipient;
  return (
    <Named
      isPlain
      name={rule.alarms ? t.atAlarms : nameOf(rule)}
      note={[recipient, ...phrases].filter(Boolean).join(' · ')}
    />
  );
}

function FeedDetails({ feed }: { feed: Feed }): ReactNode {
  const t = useFeedTexts();
  const words = useWords();
  const { checkedAt, refreshedAt } = feed;
  const rules = feed.reminders.map((rule, index) => <Rule key={index} rule={rule} />);
  return (
    <>
      <Section title={words.details}>
        <Facts
          facts={[
            [t.checkedAt, <When value={checkedAt} />],
            [t.refreshedAt, feed.state !== 'ok' && <When value={refreshedAt} />],
            [t.refresh, feed.refresh],
            [words.job, <TextLink to={`/jobs/${feed.jobId}`}>{t.seeRefreshes}</TextLink>],
            [t.source, t.sources[feed.url === null ? 'ics' : 'url']],
            [useEventTexts().reminders, rules],
            [words.timeZone, feed.timeZone],
            [words.group, feed.group],
          ]}
        />
      </Section>
      <ChangeHistory target={`feed:${feed.name}`} group={feed.group} />
    </>
  );
}

export function FeedPage(): ReactNode {
  const t = useFeedTexts();
  const words = useWords();
  const navigate = useNavigate();
  const removal = useRemoval();
  const { key: name, group } = useKeyed();
  const query = useQuery({
    queryKey: ['feed', name, group],
    queryFn: ({ signal }) => api.feeds.get(name, { group, signal }),
    ...LIVE,
  });
  const feed = dataOf(query);
  const remove = (options: ChangeOptions): Promise<void> =>
    api.feeds.remove(name, { ...options, group }).then(() => navigate('/feeds'));

  const actions = useMay('operate') && feed && (
    <ActionButtons
      actions={[
        {
          label: t.refreshNow,
          icon: RefreshCw,
          act: () => api.feeds.refresh(name, { group }).then(() => announce(t.refreshing)),
        },
        {
          label: words.edit,
          icon: Pencil,
          dialog: (close) => <FeedDialog feed={feed} onClose={close} />,
        },
        removal({ name, consequence: t.removal, version: feed.version, remove }),
      ]}
    />
  );
  return (
    <Page
      title={name}
      parent={{ title: t.title, to: '/feeds' }}
      badge={feed && <FeedBadge state={feed.state} />}
      actions={actions}
    >
      <Loaded query={query}>
        {(found) => (
          <>
            {found.error && (
              <Notice tone="error" title={t.failed}>
                {found.error}
              </Notice>
            )}
            <Columns side={<FeedDetails feed={found} />}>
              <Problems problems={found.problems} />
              <FeedEvents key={found.refreshedAt} feed={found} />
            </Columns>
          </>
        )}
      </Loaded>
    </Page>
  );
}
