import type { Scope } from '#platform/http';
import type { JobRecord } from '../jobs/job-record';
import type { Mention } from './mention';

/** What a job or a run says that may be about a person. */
export type Content = Pick<
  JobRecord,
  'key' | 'owner' | 'handler' | 'description' | 'tags' | 'metadata'
> & { payload: unknown; serialKey?: string | null };

/** All of it goes, or else this is what remains, which may be all that there was. */
export type Verdict = 'whole' | Content;

/** Where to look. With an owner, it is the keys that begin with the owner's name and `#`. */
export type ErasureSubject =
  { key: string } | { owner: string } | { tag: string } | { mention: Mention };

export type Findings = {
  jobIds?: string[];
  wholeJobIds?: string[];
  runIds?: string[];
  owners?: { groupId: number; owner: string }[];
};

/** One erasure, with what it has found so far. */
export class Erasure {
  /** The jobs that were erased or changed, or had a run that was. */
  readonly jobIds = new Set<string>();
  /** The jobs that were erased and take all of their runs with them. */
  readonly wholeJobIds = new Set<string>();
  /** The runs that were erased or changed. */
  readonly runIds = new Set<string>();
  /** By group id, the owners that are gone and whose names must go too. */
  readonly owners = new Map<number, Set<string>>();
  readonly counts: Record<string, number> = {};

  constructor(
    readonly scope: Scope,
    readonly subject: ErasureSubject,
    /** Decides on each job and run that the subject leads to. */
    readonly judge: (content: Content, groupId: number) => Verdict = () => 'whole',
  ) {}

  get mention(): Mention | undefined {
    return 'mention' in this.subject ? this.subject.mention : undefined;
  }

  count(name: string, more: number): void {
    this.counts[name] = (this.counts[name] ?? 0) + more;
  }

  add({ jobIds = [], wholeJobIds = [], runIds = [], owners = [] }: Findings): void {
    for (const id of jobIds) this.jobIds.add(id);
    for (const id of wholeJobIds) this.wholeJobIds.add(id);
    for (const id of runIds) this.runIds.add(id);
    for (const { groupId, owner } of owners) {
      this.owners.set(groupId, (this.owners.get(groupId) ?? new Set<string>()).add(owner));
    }
  }
}

export interface ErasedRun extends Content {
  id: string;
  groupId: number;
  /** Otherwise it is somebody else's too, and only the mentions go. */
  isWhole: boolean;
}

/** What a feature must remove. Each step may be repeated, as after a crash. */
export interface ErasurePart {
  /** Comes first, for a feature that owns jobs. */
  before?(erasure: Erasure): Promise<void>;
  /** Takes part in the transaction that erases these runs, and is given them as they were. */
  withRuns?(runs: readonly ErasedRun[], erasure: Erasure): Promise<void>;
  /** Takes part in the transaction that removes these jobs. */
  withJobs?(jobs: readonly JobRecord[]): Promise<void>;
  after?(erasure: Erasure): Promise<void>;
}
