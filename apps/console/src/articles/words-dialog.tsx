import { Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { ONCE } from '../api/query-client';
import { announce, useChange } from '../api/use-change';
import { type Closable, Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { Loaded } from '../ui/loaded';
import { linesOf, useFields } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { useArticleTexts } from './texts';

function WordsForm({ list, onClose }: Closable & { list: string[] }): ReactNode {
  const t = useArticleTexts();
  const words = useWords();
  const { values, text } = useFields({ list: list.join('\n') });
  const change = useChange(
    () => api.articles.setSensitiveWords(linesOf(values.list)).then(() => announce(words.saved)),
    onClose,
  );
  return (
    <Form change={change} submit={words.save} onCancel={onClose}>
      <Textarea
        rows={12}
        aria-label={t.sensitiveWords}
        description={t.wordsHint}
        {...text('list')}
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
      <Loaded query={query}>{({ words }) => <WordsForm list={words} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}
