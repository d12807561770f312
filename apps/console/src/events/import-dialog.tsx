import { NativeSelect, SimpleGrid } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type BulkOptions, TminusError, type WrittenEvent, type WrittenEvents } from '#sdk/client';
import { api } from '../api/client';
import { ONCE } from '../api/query-client';
import { announce, useChange } from '../api/use-change';
import { useErrorText } from '../problems/error-text';
import { GroupInput, useFirstGroup } from '../settings/groups/group-inputs';
import { LOCAL_ZONE } from '../time/format';
import { Time } from '../time/time';
import { ZoneInput } from '../time/zone-input';
import { choicesOf } from '../ui/choices';
import type { Column } from '../ui/data-table';
import { type Closable, Dialog } from '../ui/dialog';
import { FileField, type PickedFile } from '../ui/file-field';
import { Form } from '../ui/form';
import { Loaded } from '../ui/loaded';
import { Named } from '../ui/named';
import { Notice } from '../ui/notice';
import { OutcomeTable } from '../ui/outcome-table';
import { unlessBlank, useFields } from '../ui/use-fields';
import { useImportTexts } from './import-texts';
import { useEventTexts } from './texts';

const TYPING_PAUSE_MS = 300;
const CHARSETS = ['UTF-8', 'GB18030', 'Big5', 'Shift_JIS', 'Windows-1252'];

type Values = Record<'group' | 'timeZone' | 'dateOrder' | 'charset', string> & {
  file?: PickedFile;
};

function optionsOf({ group, timeZone, dateOrder, charset }: Values): BulkOptions {
  return {
    group: unlessBlank(group),
    timeZone: unlessBlank(timeZone),
    dateOrder: unlessBlank(dateOrder) as BulkOptions['dateOrder'],
    charset,
  };
}

function Faults({ error }: { error: Error }): ReactNode {
  const t = useImportTexts();
  const wordError = useErrorText();
  const faults = error instanceof TminusError ? error.errors : [];
  if (faults.length === 0) return <Notice tone="error">{wordError(error)}</Notice>;
  return (
    <OutcomeTable
      summary={t.faults(faults.length)}
      rows={faults}
      columns={[
        { title: t.row, tight: true, cell: ({ row }) => row },
        { title: t.column, tight: true, cell: ({ field }) => field },
        { title: t.fault, cell: wordError },
      ]}
    />
  );
}

function Plan({ plan: { items, ignoredColumns } }: { plan: WrittenEvents }): ReactNode {
  const t = useImportTexts();
  const texts = useEventTexts();
  const columns: Column<WrittenEvent>[] = [
    {
      title: texts.event,
      cell: ({ key, title }) => <Named name={title ?? key} note={title && key} />,
    },
    {
      title: texts.startTime,
      tight: true,
      cell: ({ startTime, timeZone }) => <Time value={startTime} zone={timeZone} />,
    },
    { title: texts.reminders, tight: true, cell: ({ reminders }) => reminders.length },
    { title: texts.effect, tight: true, cell: ({ result }) => t.results[result] },
  ];
  return (
    <>
      {ignoredColumns.length > 0 && <Notice tone="warning">{t.ignored(ignoredColumns)}</Notice>}
      <OutcomeTable summary={t.ready(items.length)} rows={items} columns={columns} />
    </>
  );
}

export function ImportDialog({ onClose }: Closable): ReactNode {
  const t = useImportTexts();
  const { values, text, set } = useFields<Values>({
    group: useFirstGroup(),
    timeZone: LOCAL_ZONE,
    dateOrder: '',
    charset: 'UTF-8',
  });
  const [settled] = useDebouncedValue(values, TYPING_PAUSE_MS);
  const { file } = settled;
  const options = optionsOf(settled);
  const dryRun = useQuery({
    queryKey: ['import', file?.pickedAt, options],
    queryFn: file
      ? ({ signal }) => api.events.import(file.bytes, { ...options, dryRun: true, signal })
      : skipToken,
    ...ONCE,
  });
  const change = useChange(async (once) => {
    const { items } = await api.events.import(file?.bytes ?? '', { ...options, ...once });
    announce(t.imported(items.length));
  }, onClose);

  return (
    <Dialog title={t.title} size="xl" onClose={onClose}>
      <Form change={change} submit={t.import} disabled={settled !== values || !dryRun.isSuccess}>
        <FileField
          label={t.file}
          description={t.fileHint}
          accept=".csv,.tsv,.txt,.json"
          name={values.file?.name}
          onChange={(picked) => set({ file: picked })}
        />
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <ZoneInput description={t.byDefault} {...text('timeZone')} />
          <GroupInput description={t.byDefault} {...text('group')} />
          <NativeSelect label={t.dateOrder} data={choicesOf(t.dateOrders)} {...text('dateOrder')} />
          <NativeSelect label={t.charset} data={CHARSETS} {...text('charset')} />
        </SimpleGrid>
        {dryRun.error ? (
          <Faults error={dryRun.error} />
        ) : (
          file && <Loaded query={dryRun}>{(plan) => <Plan plan={plan} />}</Loaded>
        )}
      </Form>
    </Dialog>
  );
}
