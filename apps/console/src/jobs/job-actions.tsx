import { Pause, Pencil, Play, Zap } from 'lucide-react';
import { useNavigate } from 'react-router';
import type { Job } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { useMay } from '../session/session';
import { useFormats } from '../time/format';
import { useNow } from '../time/use-now';
import type { Action, Actions } from '../ui/actions';
import { ConfirmDialog, useRemoval } from '../ui/confirm-dialog';
import { useWords } from '../ui/words';
import { useJobName } from './job-name';
import { useJobTexts } from './texts';

/** A one-shot whose time has passed fires at once, so starting it asks first. */
function useStartAction(): (job: Job) => Action {
  const t = useJobTexts();
  const nameOf = useJobName();
  const { span } = useFormats();
  const now = useNow();
  return (job) => {
    const act = (): Promise<void> => api.jobs.start(job).then(() => announce(t.started));
    const overdueMs = job.stoppedDueAt ? now - Date.parse(job.stoppedDueAt) : 0;
    if (overdueMs <= 0) return { label: t.start, icon: Play, act };
    return {
      label: t.start,
      icon: Play,
      dialog: (close) => (
        <ConfirmDialog
          title={t.startNamed(nameOf(job))}
          consequence={t.overdue(span(overdueMs), job.expiresAfter)}
          submit={t.startNow}
          act={act}
          onClose={close}
        />
      ),
    };
  };
}

/** What the user may do to a job. One that belongs to an event or an article is edited there. */
export function useJobActions(onRemoved?: () => void): (job: Job) => Actions {
  const t = useJobTexts();
  const words = useWords();
  const nameOf = useJobName();
  const removal = useRemoval();
  const startAction = useStartAction();
  const navigate = useNavigate();
  if (!useMay('operate')) return () => [];

  return (job) => [
    {
      label: t.trigger,
      icon: Zap,
      act: () => api.jobs.trigger(job).then(() => announce(t.triggered)),
    },
    job.state === 'stopped' && startAction(job),
    job.state === 'active' && {
      label: t.stop,
      icon: Pause,
      act: () =>
        api.jobs.stop(job).then(({ outcome = 'cancelled' }) => announce(t.stopped[outcome])),
    },
    !job.owner && { label: words.edit, icon: Pencil, act: () => navigate(`/jobs/${job.id}/edit`) },
    !job.owner &&
      removal({
        name: nameOf(job),
        consequence: job.scheduleFile ? t.recreated(job.scheduleFile) : t.removal,
        version: job.version,
        remove: (options) => api.jobs.remove(job, options).then(onRemoved),
      }),
  ];
}
