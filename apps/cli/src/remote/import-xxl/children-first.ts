import type { Row } from './old-admin';

export interface Family {
  /** Each comes after its children, and names only those that can be kept. */
  jobs: Row[];
  dropped: { id: number; detail: string }[];
}

export function childrenOf({ childJobId }: Row): string[] {
  return typeof childJobId === 'string' ? (childJobId.match(/[^,\s]+/g) ?? []) : [];
}

/** xxl-job lets a job name children that do not exist, and lets them form cycles. tminus does not. */
export function childrenFirst(jobs: readonly Row[]): Family {
  const byId = new Map(jobs.map((job) => [String(job.id), job]));
  const family: Family = { jobs: [], dropped: [] };
  const visits = new Map<Row, 'open' | 'done'>();

  function visit(job: Row): void {
    if (visits.has(job)) return;
    visits.set(job, 'open');
    const kept = childrenOf(job).filter((id) => {
      const child = byId.get(id);
      if (child) visit(child);
      if (child && visits.get(child) === 'done') return true;
      const cause = child ? 'it leads back to this job' : 'there is no such job';
      family.dropped.push({ id: job.id, detail: `its child ${id} is left out: ${cause}` });
      return false;
    });
    visits.set(job, 'done');
    family.jobs.push({ ...job, childJobId: kept.join() });
  }

  for (const job of jobs.toSorted((a, b) => a.id - b.id)) visit(job);
  return family;
}
