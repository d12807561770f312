import { STATUS_CODES } from 'node:http';
import {
  armOnCommit,
  type GroupRef,
  Intake,
  type JobSpec,
  JobWriter,
  PayloadRules,
  PayloadSecrets,
} from '#engine';
import {
  checkMessage,
  MESSAGE_HANDLER,
  messageTarget,
  readMessagePayload,
  registerPayloadFacts,
} from '#features/delivery';
import { traceIntake } from '#features/tracing';
import { problemOf, underField } from '#platform/http';
import { parseExact, requestText } from '#platform/json';
import { Keyring } from '#platform/secrets';
import { Settings } from '#platform/settings';
import { TminusError } from '#sdk/client';
import type { Transaction } from './drivers';
import { inTurn } from './transaction';

/** A webhook's secrets stay out of its job's search text, and are not overwritten by their masks. */
export const rules = new PayloadRules();
registerPayloadFacts(rules);

/** Otherwise a placeholder that has no value would reach the customer. */
export function checkIfMessage({ handler, payload, metadata }: JobSpec, group: GroupRef): void {
  if (handler === MESSAGE_HANDLER && group.destination === 'workers' && messageTarget(payload)) {
    try {
      checkMessage(readMessagePayload(payload), metadata);
    } catch (error) {
      throw underField('payload', error);
    }
  }
}

let known: { environment: string; intake: Intake } | undefined;

/** Reading a key takes longer than a create, so the intake is kept while the keys stay the same. */
function intakeWithKeys(): Intake {
  const { TMINUS_SECRET_KEY, TMINUS_OLD_SECRET_KEY } = process.env;
  const environment = `${TMINUS_SECRET_KEY} ${TMINUS_OLD_SECRET_KEY}`;
  if (known?.environment === environment) return known.intake;
  const keyring = new Keyring(new Settings({ TMINUS_SECRET_KEY, TMINUS_OLD_SECRET_KEY }));
  const intake = new Intake(rules, new PayloadSecrets(rules, keyring));
  intake.middleware.use(traceIntake);
  intake.middleware.use((request, next) => {
    // An event checks its reminders itself, and only those that have changed.
    if (request.spec.owner === undefined) checkIfMessage(request.spec, request.group);
    return next();
  });
  known = { environment, intake };
  return intake;
}

/** What `Jobs.write` is to an admin. */
export function writeIn<T>(
  transaction: Transaction,
  work: (writer: JobWriter, intake: Intake) => Promise<T>,
): Promise<T> {
  return inTurn(transaction, async ({ sql, now }) => {
    const defaultZone = new Settings({ TMINUS_TIME_ZONE: process.env.TMINUS_TIME_ZONE }).timeZone;
    const intake = intakeWithKeys();
    const writer = new JobWriter(sql, intake, { now, defaultZone });
    try {
      const result = await work(writer, intake);
      await armOnCommit(sql, writer.wakeUps);
      return result;
    } catch (error) {
      throw asTheClientWould(error);
    }
  });
}

/** Takes the way that a request takes, so that Dates and big integers mean what they mean there. */
export function asJson(value: unknown): unknown {
  return parseExact(requestText(value));
}

function asTheClientWould(error: unknown): unknown {
  const problem = problemOf(error);
  if (!problem) return error;
  return new TminusError({ ...problem, title: STATUS_CODES[problem.status] ?? '' });
}
