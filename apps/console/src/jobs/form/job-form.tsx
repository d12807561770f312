import { Autocomplete, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Job } from '#sdk/client';
import { api } from '../../api/client';
import { announce } from '../../api/use-change';
import { useSave } from '../../api/use-save';
import { GroupInput, useFirstGroup } from '../../settings/groups/group-inputs';
import { Columns } from '../../ui/columns';
import { Form } from '../../ui/form';
import { JsonField } from '../../ui/json-field';
import { datesIn, mergingLines } from '../../ui/name-lists';
import { Section } from '../../ui/section';
import { TagsField } from '../../ui/tags-field';
import { useWords } from '../../ui/words';
import { useHandlerNames } from '../../workers/use-workers';
import { useJobTexts } from '../texts';
import { changesOf, movesJob, newJobOf, valuesOf } from './job-values';
import { RuleFields } from './rule-fields';
import { ScheduleFields } from './schedule-fields';
import { SchedulePreview } from './schedule-preview';
import { scheduleOf } from './schedule-values';
import { useFormTexts } from './texts';

/** A job's key and group never change. */
const FIXED = { readOnly: true, variant: 'unstyled' };

/** Edits `job`, or creates one. */
export function JobForm(props: { job?: Job }): ReactNode {
  const t = useFormTexts();
  const jobTexts = useJobTexts();
  const words = useWords();
  const navigate = useNavigate();
  const firstGroup = useFirstGroup();
  const {
    fields,
    change,
    record: job,
  } = useSave({
    record: props.job,
    valuesOf: (stored) => valuesOf(stored, firstGroup),
    reload: (stored) => api.jobs.get(stored),
    merge: mergingLines(['except'], datesIn),
    async save(typed, options, stored) {
      const saved = stored
        ? await api.jobs.change(stored, changesOf(typed), options)
        : await api.jobs.create(newJobOf(typed.values), options);
      announce(words.saved);
      await navigate(`/jobs/${saved.id}`);
    },
  });
  const { values, text } = fields;
  // These count from when they were set, and a preview would count from now.
  const keepsItsClock =
    job &&
    (values.mode === 'delay'
      ? !fields.isChanged('mode', 'delay', 'calendar', 'onDayOff', 'atTime', 'quietFrom', 'quietTo')
      : values.mode === 'every' && !movesJob(fields));
  // Without a zone of its own, a new schedule is read in the one that the job has.
  const timeZone = values.timeZone.trim() || (job?.timeZone ?? '');

  return (
    <Form
      change={change}
      fields={fields}
      submit={job ? words.save : words.create}
      onCancel={() => void navigate(job ? `/jobs/${job.id}` : '/jobs')}
    >
      <Section title={t.what}>
        <Stack>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <Autocomplete
              required
              label={words.handler}
              data={useHandlerNames()}
              {...text('handler')}
            />
            <GroupInput {...(job && FIXED)} {...text('group')} />
            <TextInput
              label={words.key}
              description={!job && t.keyHint}
              {...(job && FIXED)}
              {...text('key')}
            />
            <TextInput label={jobTexts.description} {...text('description')} />
            <TagsField
              value={values.tags}
              error={fields.errorAt('tags')}
              onChange={(tags) => fields.set({ tags })}
            />
          </SimpleGrid>
          <JsonField
            label={words.payload}
            description={t.payloadHint}
            placeholder={`{ "text": "${jobTexts.firstMessage}" }`}
            {...text('payload')}
          />
        </Stack>
      </Section>
      <Columns
        side={
          <Section title={t.preview}>
            {keepsItsClock ? (
              <Text c="dimmed">{t.unchanged}</Text>
            ) : (
              <SchedulePreview schedule={scheduleOf({ ...values, timeZone })} />
            )}
          </Section>
        }
      >
        <Section title={t.when}>
          <ScheduleFields fields={fields.under('schedule')} />
        </Section>
      </Columns>
      <RuleFields fields={fields} />
    </Form>
  );
}
