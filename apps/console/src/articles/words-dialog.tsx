import { Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SensitiveWords } from '#sdk/client';
import { api } from '../api/client';
import { ONCE } from '../api/query-client';
import { announce } from '../api/use-change';
import { useSave } from '../api/use-save';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { Loaded } from '../ui/loaded';
import { linesOf, mergingLines } from '../ui/name-lists';
import { useWords } from '../ui/words';
import { useArticleTexts } from './texts';

function WordsForm({ list, onClose }: Closable & { list: SensitiveWords }): ReactNode {
  const t = useArticleTexts();
  const words = useWords();
  const { fields, change } = useSave({
    record: list,
    valuesOf: (stored = list) => ({ words: stored.words.join('\n') }),
    reload: () => api.articles.sensitiveWords(),
    merge: mergingLines(['words']),
    save: async ({ values }, options) => {
      const saved = await api.articles.setSensitiveWords(linesOf(values.words), options);
      announce(t.wordsSaved(saved.words.length));
    },
    onDone: onClose,
  });
  return (
    <Form change={change} fields={fields} submit={words.save}>
      <Textarea
        rows={12}
        aria-label={t.sensitiveWords}
        description={t.wordsHint}
        {...fields.text('words')}
      />
    </Form>
  );
}

export function WordsDialog({ onClose }: Closable): ReactNode {
  const query = useQuery({
    queryKey: ['sensitive words'],
    queryFn: ({ signal }) => api.articles.sensitiveWords({ signal }),
    ...ONCE,
  });
  return (
    <Dialog title={useArticleTexts().sensitiveWords} onClose={onClose}>
      <Loaded query={query}>{(list) => <WordsForm list={list} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}
