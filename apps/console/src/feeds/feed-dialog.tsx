import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Feed, NewFeed } from '#sdk/client';
import { api } from '../api/client';
import { announce } from '../api/use-change';
import { useSave } from '../api/use-save';
import { mergedReminders } from '../events/merged-reminders';
import { WithFirstChannel } from '../events/message-fields';
import { ReminderFields } from '../events/reminder-fields';
import {
  newReminder,
  reminderOf,
  type ReminderValues,
  reminderValuesOf,
} from '../events/reminder-values';
import { GroupInput, useFirstGroup } from '../settings/groups/group-inputs';
import { LOCAL_ZONE } from '../time/format';
import { ZoneInput } from '../time/zone-input';
import { type Closable, Dialog } from '../ui/dialog';
import { FileField, type PickedFile, textOf } from '../ui/file-field';
import { Form } from '../ui/form';
import { keyedPath } from '../ui/keyed-path';
import { unlessBlank } from '../ui/use-fields';
import { useWords } from '../ui/words';
import { FeedPreview } from './feed-preview';
import { useFeedTexts } from './texts';

type FeedValues = Record<'name' | 'group' | 'source' | 'url' | 'timeZone' | 'refresh', string> & {
  file: PickedFile | undefined;
  reminders: ReminderValues[];
};

function valuesOf(feed: Feed | undefined, group: string, channel: string): FeedValues {
  return {
    name: feed?.name ?? '',
    group: feed?.group ?? group,
    source: feed?.url === null ? 'ics' : 'url',
    url: feed?.url ?? '',
    file: undefined,
    timeZone: feed?.timeZone ?? LOCAL_ZONE,
    refresh: feed?.refresh ?? '',
    reminders: feed?.reminders.map(reminderValuesOf) ?? [newReminder({ channel })],
  };
}

function sourceOf({
  source,
  url,
  file,
  timeZone,
}: FeedValues): Pick<NewFeed, 'url' | 'ics' | 'timeZone'> {
  return {
    ...(source === 'ics' ? { ics: file && textOf(file) } : { url }),
    timeZone: unlessBlank(timeZone),
  };
}

type FeedDialogProps = Closable & { feed?: Feed };

function FeedForm({ feed, channel, onClose }: FeedDialogProps & { channel: string }): ReactNode {
  const t = useFeedTexts();
  const words = useWords();
  const navigate = useNavigate();
  const firstGroup = useFirstGroup();
  const { fields, change } = useSave<Feed, FeedValues>({
    record: feed,
    valuesOf: (stored) => valuesOf(stored, firstGroup, channel),
    reload: ({ name, group }) => api.feeds.get(name, { group }),
    merge: mergedReminders,
    async save({ values }, options) {
      const settings = {
        ...sourceOf(values),
        group: unlessBlank(values.group),
        refresh: unlessBlank(values.refresh),
        reminders: values.reminders.map(reminderOf),
      };
      const { name, group } = await api.feeds.put(values.name.trim(), settings, options);
      announce(words.saved);
      if (!feed) await navigate(keyedPath('feeds', { key: name, group }));
    },
    onDone: onClose,
  });
  const { values, text, set, errorAt, isChanged } = fields;
  const { url, file } = values;
  const isFile = values.source === 'ics';
  const hasFile = feed?.url === null;
  const timeZone = unlessBlank(values.timeZone);

  return (
    <Dialog title={feed?.name ?? t.newFeed} size="xl" onClose={onClose}>
      <Form
        change={change}
        fields={fields}
        submit={words.save}
        disabled={isFile && !file && !hasFile}
      >
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {!feed && (
            <>
              <TextInput required data-autofocus label={words.name} {...text('name')} />
              <GroupInput {...text('group')} />
            </>
          )}
          <NativeSelect label={t.source} {...fields.choice('source', t.sources)} />
          {isFile ? (
            <FileField
              label={t.file}
              description={hasFile ? t.fileKept : undefined}
              accept=".ics,text/calendar"
              name={file?.name}
              error={errorAt('ics')}
              onChange={(picked) => set({ file: picked })}
            />
          ) : (
            <TextInput
              required
              autoComplete="off"
              label={t.url}
              description={t.urlHint}
              // What is typed or pasted takes the place of the mask.
              onFocus={({ target }) => isChanged('url') || target.select()}
              {...text('url')}
            />
          )}
          <ZoneInput description={t.zoneHint} {...text('timeZone')} />
          <TextInput label={t.refresh} description={t.refreshHint} {...text('refresh')} />
        </SimpleGrid>
        <ReminderFields isForFeed fields={fields} firstChannel={channel} />
        <FeedPreview
          key={[isFile, url, file?.pickedAt, timeZone].join()}
          timeZone={timeZone}
          readSource={() => sourceOf(values)}
          disabled={isFile ? !file : !isChanged('url')}
        />
      </Form>
    </Dialog>
  );
}

/** Edits `feed`, or creates one. */
export function FeedDialog(props: FeedDialogProps): ReactNode {
  const firstGroup = useFirstGroup();
  return (
    <WithFirstChannel group={props.feed?.group ?? firstGroup}>
      {(channel) => <FeedForm {...props} channel={channel} />}
    </WithFirstChannel>
  );
}
