import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { api } from '../api/client';
import { dataOf, hasStatus, LIVE } from '../api/query-client';
import { usePages } from '../api/use-pages';
import { JobBadge } from '../runs/badges';
import { useRunColumns } from '../runs/run-columns';
import { WaitingNotice } from '../runs/explanation';
import { ChangeHistory } from '../settings/audit/change-history';
import { ActionButtons } from '../ui/actions';
import { Columns } from '../ui/columns';
import { Empty } from '../ui/empty';
import { JsonSection } from '../ui/json-section';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { PagedTable } from '../ui/paged-table';
import { Section } from '../ui/section';
import { useWords } from '../ui/words';
import { useJobActions } from './job-actions';
import { JobFacts } from './job-facts';
import { useJobName } from './job-name';
import { useJobTexts } from './texts';
import { XxlJobSection } from './xxl-job';

function JobRuns({ jobId }: { jobId: string }): ReactNode {
  const t = useJobTexts();
  const pages = usePages(
    'runs',
    { jobId, limit: 10 },
    (query, options) => api.runs.list(query, options),
    LIVE,
  );
  const { number, state, due, timing } = useRunColumns();
  return (
    <Section flush title={t.runs}>
      <PagedTable
        pages={pages}
        columns={[number, state, due, timing]}
        keyOf={({ id }) => id}
        empty={<Empty title={t.noRuns} />}
      />
    </Section>
  );
}

/** The runs and the changes outlive the job, so they are shown even when it is gone. */
export function JobPage(): ReactNode {
  const t = useJobTexts();
  const words = useWords();
  const nameOf = useJobName();
  const navigate = useNavigate();
  const actionsOf = useJobActions(() => void navigate('/jobs'));
  const { id = '' } = useParams();
  const query = useQuery({
    queryKey: ['job', id],
    queryFn: ({ signal }) => api.jobs.get(id, { signal }),
    ...LIVE,
  });
  const isGone = hasStatus(query.error, 404);
  const job = dataOf(query);
  // The address may hold a key, or a mistyped id.
  const jobId = job?.id ?? /^\d{1,18}$/.exec(id)?.[0];

  const side = (
    <>
      <Section title={words.details}>
        {isGone ? (
          <Empty title={t.gone} />
        ) : (
          <Loaded query={query}>{(found) => <JobFacts job={found} />}</Loaded>
        )}
      </Section>
      {job?.xxlJobId && <XxlJobSection id={job.xxlJobId} />}
      {job && <JsonSection title={words.payload} value={job.payload} />}
    </>
  );
  return (
    <Page
      title={nameOf(job ?? { id, key: null })}
      parent={{ title: t.title, to: '/jobs' }}
      badge={job && <JobBadge job={job} />}
      actions={job && <ActionButtons actions={actionsOf(job)} />}
    >
      {job?.waiting && <WaitingNotice waiting={job.waiting} handler={job.handler} />}
      <Columns side={side}>
        {jobId && <JobRuns jobId={jobId} />}
        {jobId && <ChangeHistory target={`job:${jobId}`} />}
        {job?.owner && (
          <ChangeHistory title={t.ownerChanges(job.owner)} target={job.owner} group={job.group} />
        )}
      </Columns>
    </Page>
  );
}
