import { Paper, Text, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Article, ArticleSummary } from '#sdk/client';
import { api } from '../api/client';
import { ONCE } from '../api/query-client';
import { useSave } from '../api/use-save';
import { useNow } from '../time/use-now';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { Loaded } from '../ui/loaded';
import { unlessBlank } from '../ui/use-fields';
import { readArticle, versionFor } from './article-queries';
import { useArticleTexts } from './texts';

interface DecisionProps<Shown> extends Closable {
  article: Shown;
  decision: 'approve' | 'reject';
  onDecided?: (article: Article) => void;
}

function approvalOf(article: Article, now: number): 'takenDown' | 'now' | 'heldUp' | 'later' {
  if (article.takenDown) return 'takenDown';
  if (Date.parse(article.publishAt) <= now) return 'now';
  return article.jobState === 'active' ? 'later' : 'heldUp';
}

function subjectOf({ title, content, publishAt, state, reviewer, takenDown }: Article): object {
  return { title, content, publishAt, state, reviewer, takenDown };
}

/** Shows the very text that is decided on, and after a conflict the text that has replaced it. */
function DecisionForm({
  article,
  decision,
  onDecided,
  onClose,
}: DecisionProps<Article>): ReactNode {
  const t = useArticleTexts();
  const now = useNow();
  const { key, group } = article;
  const {
    fields,
    change,
    record = article,
  } = useSave<Article, { reason: string }>({
    record: article,
    valuesOf: () => ({ reason: '' }),
    reload: readArticle,
    save: async ({ values }, options, shown = article) => {
      const ifVersion = await versionFor(shown, subjectOf);
      const input = { reason: unlessBlank(values.reason) };
      const decided = await api.articles[decision](key, input, { ...options, ifVersion, group });
      onDecided?.(decided);
    },
    onDone: onClose,
  });
  return (
    <Form change={change} fields={fields} submit={t[decision]}>
      <Paper p="sm" mah="40vh" style={{ overflowY: 'auto' }} tabIndex={0} role="article">
        <Text fw={600}>{record.title}</Text>
        <Text style={{ whiteSpace: 'pre-wrap' }}>{record.content}</Text>
      </Paper>
      <Text>{decision === 'approve' ? t.approvals[approvalOf(record, now)] : t.rejection}</Text>
      <Textarea data-autofocus label={t.reason} {...fields.text('reason')} />
    </Form>
  );
}

/** For a row of the list, which has no text. */
function LoadedDecisionForm({ article, ...props }: DecisionProps<ArticleSummary>): ReactNode {
  const query = useQuery({
    queryKey: ['article to decide on', article.key, article.group],
    queryFn: () => readArticle(article),
    ...ONCE,
  });
  return <Loaded query={query}>{(found) => <DecisionForm article={found} {...props} />}</Loaded>;
}

export function DecisionDialog(props: DecisionProps<Article | ArticleSummary>): ReactNode {
  const { article, decision, onClose } = props;
  return (
    <Dialog title={useArticleTexts()[decision]} size="lg" onClose={onClose}>
      {'content' in article ? (
        <DecisionForm {...props} article={article} />
      ) : (
        <LoadedDecisionForm {...props} />
      )}
    </Dialog>
  );
}
