import { SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Article, PutOptions } from '#sdk/client';
import { api } from '../api/client';
import { useSave } from '../api/use-save';
import { GroupInput, useFirstGroup } from '../settings/groups/group-inputs';
import { inZone, LOCAL_ZONE, nextHour, TIME_FORMAT } from '../time/format';
import { TimeInput } from '../time/time-input';
import { ZoneInput } from '../time/zone-input';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { keyedPath } from '../ui/keyed-path';
import { Notice } from '../ui/notice';
import { type Fields, unlessBlank } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { readArticle, useArticle, versionFor } from './article-queries';
import { useArticleTexts } from './texts';

type ArticleValues = Record<
  'key' | 'group' | 'title' | 'content' | 'publishAt' | 'timeZone' | 'webhookUrl',
  string
>;

function valuesOf(article: Article | undefined, group: string): ArticleValues {
  const zone = article?.timeZone ?? LOCAL_ZONE;
  return {
    key: article?.key ?? '',
    group: article?.group ?? group,
    title: article?.title ?? '',
    content: article?.content ?? '',
    publishAt: article ? inZone(article.publishAt, zone).toFormat(TIME_FORMAT) : nextHour(),
    timeZone: zone,
    webhookUrl: article?.webhookUrl ?? '',
  };
}

async function saveArticle(
  { values, isChanged }: Fields<ArticleValues>,
  options: PutOptions,
  article: Article | undefined,
): Promise<Article> {
  // The field shows no milliseconds, so a time that was not touched goes back as it came.
  const { publishAt, timeZone } = article && !isChanged('publishAt', 'timeZone') ? article : values;
  const input = {
    group: unlessBlank(values.group),
    title: values.title,
    content: values.content,
    publishAt,
    timeZone: unlessBlank(timeZone ?? ''),
    webhookUrl: unlessBlank(values.webhookUrl),
  };
  const ifVersion =
    article && (await versionFor(article, (stored) => valuesOf(stored, stored.group)));
  return api.articles.put(values.key, input, { ...options, ifVersion });
}

interface ArticleDialogProps extends Closable {
  article?: Article;
  onSaved?: (article: Article) => void;
}

/** Edits `article`, or submits one. */
export function ArticleDialog({ article, onSaved, onClose }: ArticleDialogProps): ReactNode {
  const t = useArticleTexts();
  const words = useWords();
  const navigate = useNavigate();
  const firstGroup = useFirstGroup();
  const { state, reviewer } = useArticle(article).data ?? {};
  const { fields, change } = useSave<Article, ArticleValues>({
    record: article,
    valuesOf: (stored) => valuesOf(stored, firstGroup),
    reload: readArticle,
    save: async (...request) => {
      const saved = await saveArticle(...request);
      onSaved?.(saved);
      if (!article) await navigate(keyedPath('articles', saved));
    },
    onDone: onClose,
  });
  const { text } = fields;

  return (
    <Dialog title={article?.title ?? t.submitArticle} size="xl" onClose={onClose}>
      <Form change={change} fields={fields} submit={article ? words.save : t.submit}>
        <TextInput required data-autofocus label={words.title} {...text('title')} />
        <Textarea required rows={8} resize="vertical" label={t.content} {...text('content')} />
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TimeInput required label={t.publishAt} {...text('publishAt')} />
          <ZoneInput {...text('timeZone')} />
          {!article && (
            <TextInput required label={words.key} description={t.keyHint} {...text('key')} />
          )}
          {!article && <GroupInput {...text('group')} />}
        </SimpleGrid>
        <TextInput label={t.webhookUrl} description={t.webhookHint} {...text('webhookUrl')} />
        {state === 'published' && <Notice tone="info">{t.editIsLive}</Notice>}
        {state === 'rejected' && reviewer && (
          <Notice tone="info">{t.staysRejected(reviewer)}</Notice>
        )}
      </Form>
    </Dialog>
  );
}
