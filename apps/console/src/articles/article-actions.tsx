import { Check, Eye, EyeOff, Play, X } from 'lucide-react';
import type { Article, ArticleSummary } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { useMay } from '../session/session';
import type { Actions } from '../ui/actions';
import { ConfirmDialog, useRemoval } from '../ui/confirm-dialog';
import { useWords } from '../ui/words';
import { holdUpOf } from './article-badge';
import { DecisionDialog } from './decision-dialog';
import { useArticleTexts } from './texts';

interface Listeners {
  onDecided?: (article: Article) => void;
  onRemoved?: () => void;
}

export function useArticleActions({ onDecided, onRemoved }: Listeners = {}): (
  article: ArticleSummary,
) => Actions {
  const t = useArticleTexts();
  const words = useWords();
  const removal = useRemoval();
  if (!useMay('operate')) return () => [];

  const saved = (): void => announce(words.saved);
  return (article) => {
    const { key, group, state, title, version, jobId } = article;
    return [
      state === 'rejected' && {
        label: t.approve,
        icon: Check,
        dialog: (close) => (
          <DecisionDialog
            article={article}
            decision="approve"
            onDecided={onDecided}
            onClose={close}
          />
        ),
      },
      state === 'approved' && {
        label: t.reject,
        icon: X,
        dialog: (close) => (
          <DecisionDialog
            article={article}
            decision="reject"
            onDecided={onDecided}
            onClose={close}
          />
        ),
      },
      holdUpOf(article) === 'stopped' && {
        label: t.startJob,
        icon: Play,
        dialog: (close) => (
          <ConfirmDialog
            title={title}
            consequence={t.startingJob}
            submit={t.startJob}
            act={() => api.jobs.start(jobId)}
            onClose={close}
          />
        ),
      },
      state === 'published' && {
        label: t.takeDown,
        icon: EyeOff,
        act: () => api.articles.takeDown(key, { group, ifVersion: version }).then(saved),
      },
      state === 'takenDown' && {
        label: t.putBack,
        icon: Eye,
        act: () => api.articles.putBack(key, { group, ifVersion: version }).then(saved),
      },
      removal({
        name: title,
        consequence: t.removal,
        version,
        remove: (options) => api.articles.remove(key, { ...options, group }).then(onRemoved),
      }),
    ];
  };
}
